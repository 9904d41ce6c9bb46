"""Lists the files of a commit."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from dulwich.objects import S_ISGITLINK, ObjectID, Tree, TreeEntry

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import Entry, readable_name
from codeoptix_core.intake.git.objects import MissingObject
from codeoptix_core.intake.git.repository import Repository
from codeoptix_core.model.limits import MEGABYTE, Limit

SUBMODULE = "a submodule, which is a repository of its own"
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
    path = readable_name(path)
    if S_ISGITLINK(mode):
        entry = Entry(f"{path}/", skip_reason=SUBMODULE)
    elif stat.S_ISLNK(mode):
        entry = Entry(path, skip_reason=skipping.LINK)
    else:
        try:
            size = repository.objects.size(sha)
        except MissingObject:
            size = 0  # It is refused when it is read, which a picture never is.
        entry = Entry(path, size, partial(_read_blob, repository, sha))
    return Item(entry, lambda: {sha})


def _read_blob(repository: Repository, sha: ObjectID) -> bytes:
    return beyond_pointer(repository, repository.objects.read(sha)[1])


def beyond_pointer(repository: Repository, content: bytes) -> bytes:
    """Give the file that a Git LFS pointer stands for. Other content is given as it is."""
    pointer = _LFS_POINTER.fullmatch(content)
    if pointer is None:
        return content
    name, stored = pointer[1].decode(), None
    if repository.common_dir:
        folder = repository.common_dir / "lfs" / "objects" / name[:2] / name[2:4]
        stored = repository.volume.content(folder / name)
    if stored is None:
        raise OSError(0, "it is kept in Git LFS, so run `git lfs fetch`")
    if len(stored) > Limit.FILE_MB.maximum * MEGABYTE:
        raise OSError(0, f"it is {Limit.FILE_MB.excess}")
    return stored[:]
