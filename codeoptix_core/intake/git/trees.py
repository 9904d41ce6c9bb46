"""Lists the files of a commit."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from dulwich.objects import S_ISGITLINK, ObjectID, Tree, TreeEntry

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import HEAD_BYTES, Entry, readable_name
from codeoptix_core.intake.git.objects import MissingObject
from codeoptix_core.intake.git.repository import Repository
from codeoptix_core.intake.git.volumes import Kind, file_entry
from codeoptix_core.model.limits import Limit

SUBMODULE = "a submodule, which is a repository of its own"
_POINTER_SIZES = range(120, 400)
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)


@dataclass(frozen=True, slots=True)
class Item:
    """An entry, and the ids that git may know it by. They tell whether an unread file changed."""

    entry: Entry
    ids: Callable[[], set[ObjectID]] = set


def list_commit(repository: Repository, sha: ObjectID) -> list[Item]:
    """List the folder under review. It is empty if the commit lacks that folder."""
    tree = repository.commit(sha).tree
    for part in repository.subfolder:
        found = {readable_name(os.fsdecode(each.path)): each for each in _tree(repository, tree)}
        child = found.get(readable_name(part))
        if child is None or not stat.S_ISDIR(child.mode):
            return []
        tree = child.sha
    return [stored_item(repository, *file) for file in walk_tree(repository, tree)]


def walk_tree(
    repository: Repository, tree: ObjectID, prefix: str = ""
) -> Iterator[tuple[str, int, ObjectID]]:
    """Give each file's path, mode and id."""
    folders, count = [(prefix, tree)], 0
    for folder, sha in folders:
        Limit.DEPTH.check(folder.count("/"), f"A folder in {repository.name}")
        for child in _tree(repository, sha):
            count += 1  # Folders count too: a few trees can name each other a billion times.
            path = folder + os.fsdecode(child.path)
            if stat.S_ISDIR(child.mode):
                folders.append((f"{path}/", child.sha))
            else:
                yield path, child.mode, child.sha
        Limit.FILES.check(count, repository.name)


def _tree(repository: Repository, sha: ObjectID) -> list[TreeEntry]:
    if not isinstance(tree := repository.objects[sha], Tree):
        raise ValueError("A folder is not a tree.")
    return tree.items()


def stored_item(repository: Repository, path: str, mode: int, sha: ObjectID) -> Item:
    path, objects = readable_name(path), repository.objects
    if S_ISGITLINK(mode):
        entry = Entry(f"{path}/", skip_reason=SUBMODULE)
    elif stat.S_ISLNK(mode):
        target = readable_name(objects.head(sha, HEAD_BYTES))
        entry = Entry(path, skip_reason=skipping.LINK, link=target)
    else:
        try:
            peek = partial(objects.head, sha, HEAD_BYTES)
            entry = Entry(path, objects.size(sha), lambda: objects.read(sha)[1], peek=peek)
            entry = beyond_pointer(repository, entry)
        except MissingObject:
            # A partial clone can do without its pictures.
            if not skipping.is_named_as_binary(path):
                raise
            entry = Entry(path, skip_reason="not in this partial clone")
    return Item(entry, lambda: {sha})


def beyond_pointer(repository: Repository, entry: Entry) -> Entry:
    """Give the file that a Git LFS pointer stands for. Any other entry is given as it is."""
    pointer = entry.size in _POINTER_SIZES and _LFS_POINTER.fullmatch(entry.read())
    if not pointer:
        return entry
    name, volume = pointer[1].decode(), repository.volume
    folder = (repository.common_dir or PurePath()) / "lfs" / "objects" / name[:2] / name[2:4]
    if volume.children(folder).get(name) is not Kind.FILE:
        return Entry(entry.path, skip_reason="kept in Git LFS, and not fetched")
    return file_entry(volume, folder / name, entry.path)
