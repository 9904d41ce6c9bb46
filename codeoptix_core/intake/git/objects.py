"""A repository's objects, loose or packed, each checked against its name as it is read."""

import io
import os
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import PurePath

from dulwich.errors import ApplyDeltaError, ChecksumMismatch, FileFormatException
from dulwich.object_format import ObjectFormat
from dulwich.objects import ObjectID, ShaFile, object_class
from dulwich.pack import UnresolvedDeltas, load_pack_index_file

from codeoptix_core.intake.git.packs import PEEK_BYTES, Pack
from codeoptix_core.intake.git.volumes import Buffer, Volume, text_at
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit

_DAMAGE = (
    *(ApplyDeltaError, ChecksumMismatch, FileFormatException, UnresolvedDeltas),
    *(AssertionError, LookupError, OverflowError, TypeError, ValueError, struct.error, zlib.error),
)
_MOST_ALTERNATES = 20


class MissingObject(InputError):
    """The repository names an object that it does not hold."""


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    except _DAMAGE:
        raise InputError(f"The git data of {name} is damaged; clone or pack it again.") from None


class Objects:
    def __init__(
        self,
        name: str,
        object_format: ObjectFormat,
        volume: Volume,
        folders: Sequence[PurePath],
        packs: Sequence[Pack],
    ) -> None:
        self.name = name
        self.format = object_format
        self._volume = volume
        self._folders = folders
        self._packs = packs

    @classmethod
    def at(
        cls, name: str, object_format: ObjectFormat, volume: Volume, folder: PurePath
    ) -> "Objects":
        folders, packs = [folder], []
        for each in folders:  # It grows, since an alternate may have its own.
            for line in text_at(volume, each / "info" / "alternates").splitlines():
                if line and not line.startswith(b"#") and len(folders) < _MOST_ALTERNATES:
                    folders.append(each / os.fsdecode(line))
            for file in sorted(volume.children(each / "pack")):
                path = each / "pack" / file
                if path.suffix == ".idx" and (data := volume.content(path.with_suffix(".pack"))):
                    listing = io.BytesIO((volume.content(path) or b"")[:])
                    index = load_pack_index_file(file, listing, object_format)
                    packs.append(Pack(name, data, index))
        return cls(name, object_format, volume, folders, packs)

    def __getitem__(self, sha: ObjectID) -> ShaFile:
        """Parse a commit, a tree or a tag."""
        Limit.FILE_MB.check(self.size(sha) / MEGABYTE, f"Object {sha.decode()} in {self.name}")
        kind, data = self.read(sha)
        return ShaFile.from_raw_string(kind, data, sha, object_format=self.format)

    def size(self, sha: ObjectID) -> int:
        with reporting_damage(self.name):
            found = self._find(sha)
            return found[0].size(found[1]) if isinstance(found, tuple) else _loose_header(found)[1]

    def head(self, sha: ObjectID, size: int) -> bytes:
        with reporting_damage(self.name):
            found = self._find(sha)
            if isinstance(found, tuple):
                return found[0].head(found[1], size)
            start = _loose_header(found)[2]
            first = found[: PEEK_BYTES + 2 * size]
            return zlib.decompressobj().decompress(first, start + size)[start:]

    def read(self, sha: ObjectID) -> tuple[int, bytes]:
        """Give an object's type and content. The caller has checked its size."""
        with reporting_damage(self.name):
            found = self._find(sha)
            kind, data = found[0].read(found[1]) if isinstance(found, tuple) else _loose(found)
            known = object_class(kind)
            if known is None or self.id_of(data, known.type_name) != sha:
                raise ValueError("The object is not what its name says.")
            return kind, data

    def id_of(self, content: Buffer, type_name: bytes = b"blob") -> ObjectID:
        digest = self.format.hash_func()
        digest.update(b"%s %d\0" % (type_name, len(content)))
        digest.update(content)
        return ObjectID(digest.hexdigest().encode())

    def starting_with(self, prefix: str) -> set[ObjectID]:
        whole_bytes = bytes.fromhex(prefix[: len(prefix) // 2 * 2])
        names = {raw.hex() for pack in self._packs for raw in pack.index.iter_prefix(whole_bytes)}
        for folder in self._folders:
            names.update(prefix[:2] + rest for rest in self._volume.children(folder / prefix[:2]))
        return {ObjectID(name.encode()) for name in names if name.startswith(prefix)}

    def _find(self, sha: ObjectID) -> tuple[Pack, int] | Buffer:
        for pack in self._packs:
            with suppress(KeyError):
                return pack, pack.index.object_offset(sha)
        name = bytes.fromhex(sha.decode()).hex()  # Only digits may reach a path.
        for folder in self._folders:
            if (content := self._volume.content(folder / name[:2] / name[2:])) is not None:
                return content
        raise MissingObject(
            f"{self.name} lacks the git object {name[:7]}, as a partial or borrowed clone may; "
            "clone it again without --filter, --shared or --reference."
        )


def _loose_header(content: Buffer) -> tuple[int, int, int]:
    """Give a loose object's type, its size, and where its content starts."""
    header, _ = zlib.decompressobj().decompress(content[:PEEK_BYTES], 32).split(b"\0", 1)
    type_name, size = header.split(b" ")
    known = object_class(type_name)
    if known is None or not size.isdigit():
        raise ValueError("The object has no header.")
    return known.type_num, int(size), len(header) + 1


def _loose(content: Buffer) -> tuple[int, bytes]:
    kind, size, start = _loose_header(content)
    return kind, zlib.decompressobj().decompress(content, start + size)[start:]
