"""A listing of files, wherever they come from, before any of them is read."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from posixpath import basename, splitext

from codeoptix_core.intake import skipping
from codeoptix_core.intake.budget import Tally
from codeoptix_core.intake.text import decode
from codeoptix_core.model.limits import Limit

HEAD_BYTES = 4096
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


@dataclass(frozen=True, slots=True)
class Entry:
    """A file, or a folder if the path ends in a slash. One with a reason is never read."""

    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    skip_reason: str | None = None
    # Where a symbolic link leads, from its own folder. Its reason holds unless it can be followed.
    link: str | None = None
    # Reads only the first bytes, where that is cheaper than `read`.
    peek: Callable[[], bytes] | None = None

    def head(self) -> bytes:
        return (self.peek or self.read)()[:HEAD_BYTES]


def walk_folder(folder: Path) -> list[Entry]:
    entries, count = [], Tally(str(folder), Limit.FILES)
    for entry in _walk(folder.resolve(), "", sorted(os.listdir(folder))):
        entries.append(entry)
        count.add(entry.path)
    return with_unique_paths(entries)


def _walk(folder: Path, prefix: str, names: list[str]) -> Iterator[Entry]:
    for name in names:
        place, path = folder / name, prefix + readable_name(name)
        try:
            if place.is_symlink():
                yield _link_at(place, path)
            elif place.is_dir():
                children = sorted(os.listdir(place))
                if reason := skipping.folder_reason(path, children):
                    yield Entry(f"{path}/", skip_reason=reason)
                else:
                    yield from _walk(place, f"{path}/", children)
            elif place.is_file():
                yield Entry(
                    path, place.stat().st_size, place.read_bytes, peek=partial(_head, place)
                )
            else:
                yield Entry(path, skip_reason=skipping.SPECIAL)
        except OSError as error:
            slash = "/" if os.path.isdir(place) else ""
            yield Entry(path + slash, skip_reason=f"cannot be read: {error.strerror}")


def _link_at(place: Path, path: str) -> Entry:
    reason = skipping.LINKED_FOLDER if os.path.isdir(place) else skipping.LINK
    target = os.path.relpath(os.path.realpath(place), place.parent)
    return Entry(path, skip_reason=reason, link=readable_name(target.replace(os.sep, "/")))


def _head(place: Path) -> bytes:
    with place.open("rb") as stream:
        return stream.read(HEAD_BYTES)


def readable_name(name: str | bytes) -> str:
    """Give a name from the system as text, with accents in one form (macOS splits them)."""
    return unicodedata.normalize("NFC", decode(os.fsencode(name)) or "")


def tidy(listing: Iterable[Entry]) -> tuple[str | None, list[Entry]]:
    """Make an archive's or upload's listing look like a walk of the same folder.

    Also gives the name of the folder that holds everything, if one does.
    """
    entries = list(map(_contained, listing))
    wrapper = _wrapper_of(entries)
    # These are part of the work: imports and roles depend on them.
    is_package = any(entry.path == f"{wrapper}/__init__.py" for entry in entries)
    if wrapper and wrapper not in ("src", "test", "tests") and not is_package:
        entries = [replace(each, path=each.path.removeprefix(f"{wrapper}/")) for each in entries]
    reasons = skipped_folders(entry.path for entry in entries)
    folders = [Entry(folder, skip_reason=reason) for folder, reason in reasons.items()]
    files = [
        entry
        for entry in entries
        if basename(entry.path) and reasons.keys().isdisjoint(folders_above(entry.path))
    ]
    return wrapper, with_unique_paths(folders + files)


def _wrapper_of(entries: list[Entry]) -> str | None:
    tops = {
        entry.path.partition("/")[:2]
        for entry in entries
        if entry.path and entry.skip_reason != skipping.OUTSIDE
        if not skipping.is_metadata(entry.path)
    }
    if len(tops) != 1:
        return None
    name, slash = tops.pop()
    return name if slash else None


def skipped_folders(paths: Iterable[str]) -> dict[str, str]:
    """Find the outermost folders to skip, each with its reason."""
    children: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        for folder, child in zip(folders_above(path), path.split("/")[1:], strict=False):
            children[folder].add(child)
    reasons: dict[str, str] = {}
    for folder, names in children.items():  # A folder always comes after its parents.
        reason = skipping.folder_reason(folder[:-1], names - {""})
        if reason and reasons.keys().isdisjoint(folders_above(folder)):
            reasons[folder] = reason
    return reasons


def folders_above(path: str) -> list[str]:
    """`a/b/c` gives `a/` and `a/b/`. Stops at the first folder that is nested too deeply."""
    parts = path.split("/", Limit.DEPTH.maximum + 1)[:-1]
    return ["/".join(parts[: depth + 1]) + "/" for depth in range(len(parts))]


def contained_path(name: str) -> tuple[str, bool]:
    """Give a relative POSIX path for a name, and whether the name pointed outside its root."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").replace("\0", "")
    parts = name.split("/")
    path = "/".join(part for part in parts if part not in ("", ".", ".."))
    return path, ".." in parts or bool(_ABSOLUTE.match(name))


def _contained(entry: Entry) -> Entry:
    path, escapes = contained_path(entry.path)
    if path and entry.path.endswith(("/", "\\")):
        path += "/"
    return replace(entry, path=path, skip_reason=skipping.OUTSIDE if escapes else entry.skip_reason)


def with_unique_paths(entries: Iterable[Entry]) -> list[Entry]:
    """Number repeated paths, so that neither of two files with one name hides the other."""
    unique: dict[str, Entry] = {}
    repeats: defaultdict[str, int] = defaultdict(lambda: 1)
    for entry in sorted(entries, key=lambda entry: bool(entry.skip_reason)):
        path, (stem, suffix) = entry.path, splitext(entry.path)
        while path in unique:
            repeats[entry.path] += 1
            path = f"{stem} ({repeats[entry.path]}){suffix}"
        unique[path] = entry if path == entry.path else replace(entry, path=path)
    return list(unique.values())
