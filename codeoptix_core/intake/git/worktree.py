"""Lists a working tree: what git tracks, and whatever else it does not ignore."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from dulwich.ignore import IgnoreFilter, Pattern, read_ignore_patterns
from dulwich.index import EXTENDED_FLAG_SKIP_WORKTREE, read_index
from dulwich.objects import S_ISGITLINK, ObjectID

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import Entry, folders_above, readable_name
from codeoptix_core.intake.git.opening import open_at
from codeoptix_core.intake.git.repository import Repository
from codeoptix_core.intake.git.trees import (
    SUBMODULE,
    Item,
    beyond_pointer,
    list_commit,
    stored_item,
    walk_tree,
)
from codeoptix_core.intake.git.volumes import Kind, file_entry, text_at
from codeoptix_core.model.limits import MEGABYTE, Limit

# Each pattern with the folder that it applies to. The last one that matches decides.
_Ignores = list[tuple[str, Pattern]]
_LONGEST_LINK = 4096


@dataclass(frozen=True, slots=True)
class _Tracked:
    mode: int
    sha: ObjectID
    is_sparse: bool = False  # Left off the disk on purpose, and so not deleted.


def list_worktree(repository: Repository, root: PurePath) -> list[Item]:
    items = []
    for item in _Walk(repository, root).items():
        items.append(item)
        Limit.FILES.check(len(items), repository.name)
    return items


class _Walk:
    """Paths here start at the top of the checkout. Those of the items start at the subfolder."""

    def __init__(self, repository: Repository, root: PurePath) -> None:
        self._repository = repository
        self._volume = repository.volume
        self._root = root
        self._start = "".join(f"{part}/" for part in repository.subfolder)
        self._tracked = {readable_name(path): each for path, each in _tracked(repository)}
        self._holders = {above for path in self._tracked for above in folders_above(path)}

    def items(self) -> Iterator[Item]:
        exclude = (self._repository.common_dir or self._root) / "info" / "exclude"
        rules = self._repository.user_ignores + b"\n" + text_at(self._volume, exclude)
        seen = set()
        for item in self._folder("", _patterns("", rules), ignored=False):
            seen.add(item.entry.path)
            yield item
        start = readable_name(self._start)
        for path, tracked in self._tracked.items():
            own = path.removeprefix(start)
            if tracked.is_sparse and path.startswith(start) and seen.isdisjoint((own, f"{own}/")):
                yield stored_item(self._repository, own, tracked.mode, tracked.sha)

    def _folder(self, folder: str, ignores: _Ignores, *, ignored: bool) -> Iterator[Item]:
        try:
            children = self._volume.children(self._root / folder)
            if children.get(".gitignore") is Kind.FILE:
                rules = text_at(self._volume, self._root / folder / ".gitignore")
                ignores = ignores + _patterns(folder, rules)
        except OSError as error:
            if len(folder) <= len(self._start):
                raise
            yield Item(Entry(self._own(folder), skip_reason=f"cannot be read: {error.strerror}"))
            return
        for name, kind in sorted(children.items()):
            path = folder + name
            leads_there = kind is Kind.FOLDER and self._start.startswith(f"{path}/")
            if name == ".git" or not (leads_there or path.startswith(self._start)):
                continue
            tracked = self._tracked.get(readable_name(path))
            is_ignored = ignored or _is_ignored(ignores, path, is_folder=kind is Kind.FOLDER)
            if kind is not Kind.FOLDER:
                if tracked or not is_ignored:
                    yield self._file(path, kind, tracked)
            elif tracked and S_ISGITLINK(tracked.mode):
                entry = Entry(self._own(f"{path}/"), skip_reason=SUBMODULE)
                yield Item(entry, partial(self._submodule_ids, path, tracked))
            elif leads_there or readable_name(f"{path}/") in self._holders:
                yield from self._folder(f"{path}/", ignores, ignored=is_ignored)
            elif not is_ignored:
                yield from self._untracked_folder(path, ignores)

    def _untracked_folder(self, path: str, ignores: _Ignores) -> Iterator[Item]:
        name = path.rpartition("/")[2]
        is_deep = path.count("/") >= Limit.DEPTH.maximum
        if reason := Limit.DEPTH.excess if is_deep else skipping.NEVER_READ.get(name):
            yield Item(Entry(self._own(f"{path}/"), skip_reason=reason))
        else:
            yield from self._folder(f"{path}/", ignores, ignored=False)

    def _own(self, path: str) -> str:
        return readable_name(path.removeprefix(self._start))

    def _file(self, path: str, kind: Kind, tracked: _Tracked | None) -> Item:
        own, place = self._own(path), self._root / path
        if kind is Kind.SPECIAL:
            return Item(Entry(own, skip_reason=skipping.SPECIAL))
        if kind is Kind.LINK:
            target = self._volume.target(place) or ""
            entry = Entry(own, skip_reason=skipping.LINK, link=readable_name(target))
            return Item(entry, lambda: {self._repository.objects.id_of(os.fsencode(target))})
        entry, ids = file_entry(self._volume, place, own), partial(self._file_ids, place)
        # Where links cannot be made, git writes a file that holds the link's target.
        was_link = tracked and stat.S_ISLNK(tracked.mode) and entry.size < _LONGEST_LINK
        if tracked and was_link and tracked.sha in ids():
            return stored_item(self._repository, own, tracked.mode, tracked.sha)
        with suppress(OSError):  # Loading it will give the cause.
            entry = beyond_pointer(self._repository, entry)
        return Item(entry, ids)

    def _file_ids(self, place: PurePath) -> set[ObjectID]:
        try:
            content = self._volume.content(place) or b""
        except OSError:
            return set()
        forms = [content]
        if len(content) <= Limit.UPLOAD_MB.maximum * MEGABYTE and content.find(b"\r\n") >= 0:
            forms.append(content[:].replace(b"\r\n", b"\n"))
        return set(map(self._repository.objects.id_of, forms))

    def _submodule_ids(self, path: str, tracked: _Tracked) -> set[ObjectID]:
        """Give the commit that a submodule is at, or nothing if its files were edited since."""
        root = self._root / path
        if not self._volume.children(root):
            return {tracked.sha}
        inner = open_at(path, self._volume, root)
        if inner is None or "HEAD" not in inner.refs:
            return set()
        head = inner.refs["HEAD"]
        before = {item.entry.path: item for item in list_commit(inner, head)}
        now = [
            item
            for item in list_worktree(inner, root)
            if item.entry.skip_reason not in skipping.NEVER_READ.values()
        ]
        is_clean = before.keys() == {item.entry.path for item in now} and all(
            item.ids() & before[item.entry.path].ids() for item in now
        )
        return {head} if is_clean else set()


def _tracked(repository: Repository) -> Iterator[tuple[str, _Tracked]]:
    git_dir, object_format = repository.git_dir or PurePath(), repository.objects.format
    content = text_at(repository.volume, git_dir / "index")
    if not content:
        if head := repository.refs.get("HEAD"):
            for path, mode, sha in walk_tree(repository, repository.commit(head).tree):
                yield path, _Tracked(mode, sha)
        return
    stream = io.BytesIO(content)
    entries = list(read_index(stream, object_format))
    if stream.read(8).startswith(b"link"):  # A split index keeps most entries in a second file.
        shared = git_dir / f"sharedindex.{stream.read(object_format.oid_length).hex()}"
        if content := text_at(repository.volume, shared):
            entries = [*read_index(io.BytesIO(content), object_format), *entries]
    for entry in entries:
        path = os.fsdecode(entry.name)
        if entry.is_sparse_dir():
            for inner, mode, sha in walk_tree(repository, ObjectID(entry.sha), path):
                yield inner, _Tracked(mode, sha, is_sparse=True)
        elif path:
            is_sparse = bool(entry.extended_flags & EXTENDED_FLAG_SKIP_WORKTREE)
            yield path, _Tracked(entry.mode, ObjectID(entry.sha), is_sparse)


def _patterns(folder: str, rules: bytes) -> _Ignores:
    lines = read_ignore_patterns(io.BytesIO(rules.removeprefix(b"\xef\xbb\xbf")))
    return [(folder, pattern) for pattern in IgnoreFilter(lines).patterns]


def _is_ignored(ignores: _Ignores, path: str, *, is_folder: bool) -> bool:
    for folder, pattern in reversed(ignores):
        if pattern.matches(os.fsencode(path.removeprefix(folder)), is_folder):
            return pattern.is_exclude
    return False
