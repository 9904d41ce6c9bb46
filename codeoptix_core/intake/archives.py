"""Zip and tar files, read in memory. Nothing is ever written to disk."""

import gzip
import io
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import Entry, readable_name, tidy
from codeoptix_core.intake.loading import load
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import SourceFile

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tar\.gz|tgz|7z|rar|tar\.bz2|tar\.xz)$", re.IGNORECASE)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
    *(EOFError, NotImplementedError, OSError, OverflowError, RecursionError, ValueError),
)
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800
_ZIP_LISTING_MARK = b"PK\x01\x02"
_TAR_MARK_AT = 257


def list_archive(name: str, content: bytes) -> Iterator[Entry]:
    """List every entry under the name that the archive gives it, `.git` and all."""
    try:
        yield from _list(name, content)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{name} is truncated or damaged; pack or download it again.") from None


def read_archive(name: str, content: bytes) -> list[SourceFile]:
    _, entries = tidy(list_archive(name, content))
    if not entries:
        raise InputError(f"{name} is an empty archive.")
    return load(name, entries)


def _list(name: str, content: bytes) -> Iterator[Entry]:
    # The content decides: browsers unpack a .tar.gz as they download it, and keep its name.
    if content.startswith(b"PK"):
        return _list_zip(name, content)
    if content.startswith(b"\x1f\x8b"):
        return _list_tar(name, _gunzip(name, content))
    if content.startswith(b"ustar", _TAR_MARK_AT):
        return _list_tar(name, content)
    cause = "is not a zip, tar or tar.gz archive" if content else "is empty"
    raise InputError(f"{name} {cause}.")


def _list_zip(name: str, content: bytes) -> Iterator[Entry]:
    # Counted first, because opening a zip builds an object for each of its entries.
    Limit.FILES.check(content.count(_ZIP_LISTING_MARK), name)
    archive = zipfile.ZipFile(io.BytesIO(content))
    for member in archive.infolist():
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise InputError(f"{name} is encrypted; pack it again without a password.")
        read = partial(_read_zipped, archive, member)
        yield Entry(_zipped_name(member), member.file_size, read, _zipped_reason(member))


def _zipped_name(member: zipfile.ZipInfo) -> str:
    # macOS and Linux write UTF-8 names without saying so; Windows writes the format's default.
    if not member.flag_bits & _ZIP_UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _zipped_reason(member: zipfile.ZipInfo) -> str | None:
    if stat.S_ISLNK(member.external_attr >> 16):
        return skipping.LINK
    # zipfile cannot bound the memory that the other methods unpack into.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "compressed with a method other than Deflate"
    return None


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)  # An entry may hold more than it declares.
    except _DAMAGE:
        raise OSError(0, "damaged in the archive") from None


def _gunzip(name: str, content: bytes) -> bytes:
    # A first pass keeps nothing, so that a bomb is refused in little memory.
    with gzip.open(io.BytesIO(content)) as stream:
        while stream.read(MEGABYTE):
            Limit.UNPACKED_MB.check(stream.tell() / MEGABYTE, name)
    return gzip.decompress(content)


def _list_tar(name: str, content: bytes) -> Iterator[Entry]:
    archive = tarfile.TarFile(fileobj=io.BytesIO(content))
    for count, member in enumerate(archive, 1):
        Limit.FILES.check(count, name)
        path = readable_name(member.name)
        if member.isdir():
            yield Entry(f"{path}/")
        elif member.issym() or member.islnk():
            yield Entry(path, skip_reason=skipping.LINK)
        elif member.issparse() or not (stream := archive.extractfile(member)):
            yield Entry(path, skip_reason=skipping.SPECIAL)
        else:
            yield Entry(path, member.size, stream.read)
    # tarfile takes a missing or broken header for the end, which is really a block of zeros.
    if not content.startswith(bytes(tarfile.BLOCKSIZE), archive.offset):
        raise tarfile.ReadError
