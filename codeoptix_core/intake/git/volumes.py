"""Where a repository's files lie: on disk, or in an uploaded archive. Paths are absolute."""

import mmap
import os
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from posixpath import normpath
from typing import Protocol

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import HEAD_BYTES, Entry, contained_path
from codeoptix_core.model.limits import MEGABYTE, Limit

Buffer = bytes | mmap.mmap


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    SPECIAL = auto()


class Volume(Protocol):
    def children(self, folder: PurePath) -> dict[str, Kind]:
        """Give what a folder holds, or nothing if there is no such folder."""

    def size(self, path: PurePath) -> int: ...

    def head(self, path: PurePath) -> bytes:
        """Give a regular file's first bytes."""

    def content(self, path: PurePath) -> Buffer | None:
        """Give a regular file's bytes, or None if there is no such file."""

    def target(self, link: PurePath) -> str | None:
        """Say where a link points, if that is known."""


def text_at(volume: Volume, path: PurePath) -> bytes:
    """Read one of git's small files. A missing one is empty."""
    content = volume.content(path) or b""
    Limit.UPLOAD_MB.check(len(content) / MEGABYTE, path.name)
    return content[:]


def file_entry(volume: Volume, place: PurePath, path: str) -> Entry:
    read, peek = partial(text_at, volume, place), partial(volume.head, place)
    return Entry(path, volume.size(place), read, peek=peek)


class Disk:
    """With a `fence`, whatever lies outside that folder does not exist, even through a link."""

    def __init__(self, fence: Path | None = None) -> None:
        self._fence = fence and os.path.realpath(fence)

    def allows(self, path: PurePath) -> bool:
        return not self._fence or Path(os.path.realpath(path)).is_relative_to(self._fence)

    def children(self, folder: PurePath) -> dict[str, Kind]:
        if not os.path.isdir(folder) or not self.allows(folder):
            return {}
        with os.scandir(folder) as found:
            return {each.name: _kind_of(each) for each in found}

    def size(self, path: PurePath) -> int:
        return os.lstat(path).st_size

    def head(self, path: PurePath) -> bytes:
        return (self.content(path) or b"")[:HEAD_BYTES]

    def content(self, path: PurePath) -> Buffer | None:
        if not os.path.isfile(path) or not self.allows(path):
            return None
        with open(path, "rb") as stream:
            if os.fstat(stream.fileno()).st_size <= MEGABYTE:
                return stream.read()
            return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)

    def target(self, link: PurePath) -> str | None:
        return os.readlink(link)


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    if entry.is_symlink():
        return Kind.LINK
    return Kind.FOLDER if entry.is_dir() else Kind.FILE if entry.is_file() else Kind.SPECIAL


class Archive:
    """An archive's listing as a file system of its own, so that no path can lead out of it."""

    ROOT = PurePosixPath("/")

    def __init__(self, name: str, listing: Iterable[Entry]) -> None:
        self._name = name
        self._files: dict[str, Entry] = {}
        self._contents: dict[str, bytes] = {}
        self._unpacked = 0
        self._folders: defaultdict[str, dict[str, Kind]] = defaultdict(dict)
        for entry in listing:
            path, escapes = contained_path(entry.path)
            if path and not escapes and not entry.path.endswith(("/", "\\")):
                self._add(path, entry)

    def _add(self, path: str, entry: Entry) -> None:
        Limit.DEPTH.check(path.count("/"), f"A folder in {self._name}")
        place = self.ROOT / path
        self._files[str(place)] = entry
        kinds = {None: Kind.FILE, skipping.LINK: Kind.LINK}
        kind = kinds.get(entry.skip_reason, Kind.SPECIAL)
        for folder in place.parents:
            self._folders[str(folder)][place.name] = kind
            place, kind = folder, Kind.FOLDER

    def children(self, folder: PurePath) -> dict[str, Kind]:
        return self._folders.get(normpath(folder), {})

    def size(self, path: PurePath) -> int:
        return self._files[normpath(path)].size

    def head(self, path: PurePath) -> bytes:
        return self._files[normpath(path)].head()

    def content(self, path: PurePath) -> Buffer | None:
        key = normpath(path)
        entry = self._files.get(key)
        if entry is None or entry.skip_reason:
            return None
        if key not in self._contents:
            self._unpacked += entry.size
            Limit.UNPACKED_MB.check(self._unpacked / MEGABYTE, self._name)
            self._contents[key] = entry.read()
        return self._contents[key]

    def target(self, link: PurePath) -> str | None:
        return self._files[normpath(link)].link
