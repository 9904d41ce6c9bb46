"""An open repository: its revisions, and how they are related."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any

from dulwich.graph import find_merge_base
from dulwich.objects import Commit, ObjectID, Tag

from codeoptix_core.intake.git.objects import MissingObject, Objects
from codeoptix_core.intake.git.volumes import Volume
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import Limit

_STEP = re.compile(r"\^\{(?:commit)?\}|([~^])(\d{0,9})")
_REVISION = re.compile(rf"([^~^]+)((?:{_STEP.pattern})*)")
_HASH = re.compile(r"[0-9a-fA-F]{4,64}")
_PLACES = ("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}")
_DEEPEN = "run `git fetch --unshallow`, or in CI fetch with a depth of 0"


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    objects: Objects
    refs: Mapping[str, ObjectID]  # By full name, with `HEAD`.
    volume: Volume
    branch: str | None = None  # The one that is checked out.
    shallow: frozenset[bytes] = frozenset()
    git_dir: PurePath | None = None
    common_dir: PurePath | None = None  # What linked worktrees share.
    worktree: PurePath | None = None
    subfolder: tuple[str, ...] = ()  # The part of the repository that is under review.
    user_ignores: bytes = b""

    def resolve(self, revision: str) -> ObjectID:
        """Give the commit that a revision names, as `git rev-parse` would."""
        parts = _REVISION.fullmatch(revision.strip())
        sha = parts and self._named(parts[1])
        if not parts or not sha:
            raise InputError(f"{self.name} has no revision {revision!r}; {self._hint(revision)}.")
        for sign, digits in _STEP.findall(parts[2]):
            number = int(digits or 1) if sign else 0
            steps, parent = (number, 0) if sign == "~" else (min(number, 1), number - 1)
            for _ in range(steps):
                parents = self.parents(sha)
                if parent >= len(parents):
                    fix = _DEEPEN if sha in self.shallow else "name a later commit"
                    raise InputError(f"The history of {self.name} has no {revision}; {fix}.")
                sha = parents[parent]
        return sha

    def commit(self, sha: ObjectID) -> Commit:
        if not isinstance(found := self.objects[sha], Commit):
            raise InputError(f"{sha.decode()[:7]} in {self.name} is not a commit.")
        return found

    def parents(self, sha: ObjectID, commit: Commit | None = None) -> list[ObjectID]:
        return [] if sha in self.shallow else (commit or self.commit(sha)).parents

    def merge_base(self, base: str, head: str) -> ObjectID:
        # dulwich's own Repo would bring the repository's config, grafts and commit graph.
        provider = SimpleNamespace(get_parents=self.parents, shallows=set())
        history: Any = SimpleNamespace(object_store=self.objects, parents_provider=lambda: provider)
        if found := find_merge_base(history, [self.resolve(base), self.resolve(head)]):
            return max(found, key=lambda sha: self.commit(sha).commit_time)
        if self.shallow:
            raise InputError(
                f"{self.name} is a shallow clone without the commit where {head} left {base}; "
                f"{_DEEPEN}."
            )
        raise InputError(
            f"{base} and {head} share no history in {self.name}; "
            "choose the branch that the work started from."
        )

    def peeled(self, sha: ObjectID) -> ObjectID | None:
        """Follow tags to their commit. None if the object is something else."""
        for _ in range(Limit.DEPTH.maximum):
            found = self.objects[sha]
            if not isinstance(found, Tag):
                return sha if isinstance(found, Commit) else None
            sha = found.object[1]
        return None

    def _named(self, name: str) -> ObjectID | None:
        name = "HEAD" if name == "@" else name
        is_hash = _HASH.fullmatch(name)
        if is_hash and len(name) == self.objects.format.hex_length:
            with suppress(MissingObject):
                return self.peeled(ObjectID(name.lower().encode()))
            return None
        places = [place.format(name) for place in (*_PLACES, "refs/remotes/{}/HEAD")]
        refs = [ref for ref in places if ref in self.refs]
        refs = refs[:1] if name in self.refs else refs
        # Git would prefer the tag, with which an author could pose as the base branch.
        commits = {self.peeled(self.refs[ref]) for ref in refs}
        if len(commits) > 1:
            raise InputError(f"{name} is ambiguous in {self.name}; write {' or '.join(refs)}.")
        if not commits and is_hash:
            found = self.objects.starting_with(name.lower())
            commits = {self.peeled(sha) for sha in found} - {None}
            if len(commits) > 1:
                raise InputError(f"{name} is ambiguous in {self.name}; give more of the hash.")
        return next(iter(commits), None)

    def _hint(self, revision: str) -> str:
        if ".." in revision:
            return "give the base and the head apart, not as a range"
        if f"refs/remotes/origin/{revision}" in self.refs:
            return f"try origin/{revision}"
        if not self.refs:
            return "it has no commits yet"
        return _DEEPEN if self.shallow else "name a branch, tag or commit that it has fetched"
