"""Files that are given beside the work, rather than found in it."""

from collections.abc import Sequence
from dataclasses import replace
from posixpath import basename

from codeoptix_core.intake.agents import identity_in
from codeoptix_core.intake.batch import Batch
from codeoptix_core.intake.roles import ARENA_ROLES
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission


def as_plans(name: str, files: Sequence[SourceFile]) -> list[SourceFile]:
    """A lone file is a plan whatever it is called. A folder gives the plans that it holds."""
    plans = [
        replace(file, role=Role.PLAN)
        for file in files
        if file.status is not FileStatus.SKIPPED and (len(files) == 1 or file.role is Role.PLAN)
    ]
    if not plans:
        raise InputError(f"{name} holds no plan.")
    return plans


def placed(plans: Sequence[SourceFile], submission: Submission) -> tuple[SourceFile, ...]:
    """A plan that is one of the submission's files takes its path. No other shares a path."""
    taken = {file.path for file in submission.files}
    by_path: dict[str, SourceFile] = {}
    for plan in plans:
        name = basename(plan.path)
        same = (
            f.path for f in submission.files if f.text == plan.text and basename(f.path) == name
        )
        if (path := min(same, key=len, default=None)) is None:
            path = plan.path
            while path in taken:
                path = f"../{path}"
        taken.add(path)
        by_path[path] = replace(plan, path=path)
    return tuple(by_path.values())


def attach(batch: Batch, files: Sequence[SourceFile]) -> Batch:
    """Give each submission these files. Scenarios and match reports go beside them instead."""
    manifests = [file for file in files if file.role is Role.MANIFEST]
    others = [file for file in files if file.role not in ARENA_ROLES]
    identity = identity_in(manifests)

    def extend(submission: Submission) -> Submission:
        # Among several agents, each keeps the manifest that it has.
        if identity and (len(batch.submissions) == 1 or not identity_in(submission.files)):
            own = tuple(file for file in submission.files if file.role is not Role.MANIFEST)
            submission = replace(submission, files=own, agent=identity.id, problems=())
            submission = _with_files(submission, manifests)
        return _with_files(submission, others)

    arena = (file for file in files if file.role in ARENA_ROLES)
    return Batch(tuple(map(extend, batch.submissions)), batch.unread, (*batch.beside, *arena))


def _with_files(submission: Submission, files: Sequence[SourceFile]) -> Submission:
    """A file of the agent's own with the same name stays under review."""
    by_path = {file.path: file for file in submission.files}
    for file in files:
        while file.path in by_path:
            file = replace(file, path=f"../{file.path}")
        by_path[file.path] = file
    return replace(submission, files=tuple(by_path.values()))
