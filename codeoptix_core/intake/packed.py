"""Lists zip and tar files, in memory. Nothing is ever written to disk."""

import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from posixpath import normpath

from codeoptix_core.intake import skipping
from codeoptix_core.intake.budget import Budget
from codeoptix_core.intake.entries import HEAD_BYTES, Entry, readable_name
from codeoptix_core.intake.gzipped import Gzipped
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import language_of

_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
    *(EOFError, NotImplementedError, OSError, OverflowError, RecursionError, ValueError),
)
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800
_ZIP_LISTING_MARK = b"PK\x01\x02"
_TAR_MARK_AT = 257
_LONGEST_PATH = 4096

_ReadAt = Callable[[int, int], bytes]


def list_archive(name: str, content: bytes, budget: Budget | None = None) -> Iterator[Entry]:
    """List every entry under the name that the archive gives it, `.git` and all."""
    try:
        yield from _list(name, content, budget or Budget(name))
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{name} is truncated or damaged; pack or download it again.") from None


def _list(name: str, content: bytes, budget: Budget) -> Iterator[Entry]:
    # The content decides: browsers unpack a .tar.gz as they download it, and keep its name.
    if content.startswith(b"PK"):
        return _list_zip(name, content, budget)
    if content.startswith(b"\x1f\x8b"):
        return _list_tar(Gzipped(content).read_at, budget)
    if content.startswith(b"ustar", _TAR_MARK_AT):
        return _list_tar(lambda offset, size: content[offset : offset + size], budget)
    cause = "is not a zip, tar or tar.gz archive" if content else "is empty"
    raise InputError(f"{name} {cause}.")


def _list_zip(name: str, content: bytes, budget: Budget) -> Iterator[Entry]:
    # Counted first, because opening a zip builds an object for each of its entries.
    budget.listed_files.add("", content.count(_ZIP_LISTING_MARK))
    archive = zipfile.ZipFile(io.BytesIO(content))
    for member in archive.infolist():
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise InputError(f"{name} is encrypted; pack it again without a password.")
        path, read = _zipped_name(member), partial(_read_zipped, archive, member)
        # zipfile cannot bound the memory that the other methods unpack into.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            yield Entry(path, skip_reason="compressed with a method other than Deflate")
        elif stat.S_ISLNK(member.external_attr >> 16):
            yield Entry(path, skip_reason=skipping.LINK, link=readable_name(read(_LONGEST_PATH)))
        else:
            # An entry may hold more than it declares.
            size = member.file_size
            yield Entry(path, size, partial(read, size), peek=partial(read, HEAD_BYTES))


def _zipped_name(member: zipfile.ZipInfo) -> str:
    # macOS and Linux write UTF-8 names without saying so; Windows writes the format's default.
    if not member.flag_bits & _ZIP_UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(size)
    except _DAMAGE:
        raise OSError(0, "damaged in the archive") from None


class _Headers(io.RawIOBase):
    """The file from which tarfile reads headers. It would take one of any size into memory."""

    def __init__(self, read_at: _ReadAt) -> None:
        self._read_at, self._position = read_at, 0

    def read(self, size: int = -1) -> bytes:
        if not 0 <= size <= MEGABYTE:
            raise tarfile.ReadError
        content = self._read_at(self._position, size)
        self._position += len(content)
        return content

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if offset < self._position - 1:
            raise tarfile.ReadError  # A negative size would lead round in a circle.
        self._position = offset
        return offset

    def tell(self) -> int:
        return self._position


def _list_tar(read_at: _ReadAt, budget: Budget) -> Iterator[Entry]:
    archive = tarfile.TarFile(fileobj=_Headers(read_at))
    files: dict[str, Entry] = {}
    passed, largest = 0, Limit.FILE_MB.maximum * MEGABYTE
    while member := archive.next():
        member.pax_headers = {}  # tarfile keeps every member.
        if member.size < 0 or max(len(member.name), len(member.linkname)) > _LONGEST_PATH:
            raise tarfile.ReadError
        entry = _tar_entry(member, read_at, files)
        budget.listed_files.add(entry.path)
        budget.listed_size.add(entry.path, archive.offset - passed)
        passed = archive.offset
        is_work = skipping.NEVER_READ.keys().isdisjoint(entry.path.split("/"))
        if is_work and entry.size <= largest and language_of(entry.path):
            budget.listed_code.add(entry.path, entry.size)
        if not entry.skip_reason:
            files[normpath(entry.path)] = entry
        yield entry
    # tarfile takes a missing or broken header for the end, which is really a block of zeros.
    if not read_at(archive.offset, MEGABYTE).startswith(bytes(tarfile.BLOCKSIZE)):
        raise tarfile.ReadError


def _tar_entry(member: tarfile.TarInfo, read_at: _ReadAt, earlier: dict[str, Entry]) -> Entry:
    path = readable_name(member.name)
    if member.isdir():
        return Entry(f"{path}/")
    if member.issym():
        return Entry(path, skip_reason=skipping.LINK, link=readable_name(member.linkname))
    if member.islnk():
        # A hard link is an ordinary file, whose content the tar holds once.
        target = earlier.get(normpath(readable_name(member.linkname)))
        return replace(target, path=path) if target else Entry(path, skip_reason=skipping.LINK)
    if member.issparse() or not member.isreg():
        return Entry(path, skip_reason=skipping.SPECIAL)
    read, size = partial(read_at, member.offset_data), member.size
    return Entry(path, size, partial(read, size), peek=partial(read, min(size, HEAD_BYTES)))
