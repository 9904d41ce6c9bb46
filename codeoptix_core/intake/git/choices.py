"""The revisions that a reviewer may pick, and those most likely meant."""

from contextlib import suppress

from codeoptix_core.intake.git.change import change_in
from codeoptix_core.intake.git.objects import reporting_damage
from codeoptix_core.intake.git.repository import Repository
from codeoptix_core.model.errors import InputError

_KINDS = ("refs/heads/", "refs/remotes/", "refs/tags/")
_TRUNK_NAMES = ("main", "master", "trunk", "develop")
# The remote's comes first, since the agent may have committed to the local one.
_TRUNKS = (*(f"origin/{name}" for name in _TRUNK_NAMES), "origin/HEAD", *_TRUNK_NAMES)


def revisions(repository: Repository) -> list[str]:
    """Branches, then remote branches, then tags."""
    names = ["HEAD", "HEAD~1"] if "HEAD" in repository.refs else []
    for kind in _KINDS:
        names += sorted(ref.removeprefix(kind) for ref in repository.refs if ref.startswith(kind))
    return list(dict.fromkeys(names))


def likely_head(repository: Repository) -> str | None:
    """None is the working tree. Without one, take the branch that is not the trunk."""
    if repository.worktree:
        return None
    if repository.branch and repository.branch not in _TRUNK_NAMES and "HEAD" in repository.refs:
        return repository.branch
    times = {}
    for ref in repository.refs:
        name = ref.removeprefix("refs/heads/")
        if name != ref and name not in _TRUNK_NAMES and likely_base(repository, name):
            with reporting_damage(repository.name):
                times[name] = repository.commit(repository.resolve(name)).commit_time
    fallback = next(iter(revisions(repository)), "HEAD")
    return max(times, key=times.__getitem__, default=fallback)


def likely_base(repository: Repository, head: str | None) -> str | None:
    """Give the trunk if the head has anything that it lacks. None means to review the whole."""
    for trunk in _TRUNKS:
        with suppress(InputError), reporting_damage(repository.name):
            if repository.merge_base(trunk, head or "HEAD") != repository.resolve(head or "HEAD"):
                return trunk
    if head is None:
        with suppress(InputError):
            change = change_in(repository, "HEAD")
            before = change.baseline.files if change.baseline else ()
            if {file for file in change.files if file.text} != {f for f in before if f.text}:
                return "HEAD"
    return None
