"""The ways in: paths from the command line, and named bytes from the dashboard."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from codeoptix_core.intake.batch import Batch, Unread
from codeoptix_core.intake.roles import role_of
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission


def read_files(path: Path) -> list[SourceFile]:
    """Read a file, folder or archive as it is, with paths relative to it and roles assigned."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_file():
        return [_source(path.name, path.read_bytes())]
    places = sorted(place for place in path.rglob("*") if place.is_file())
    named = {place.relative_to(path).as_posix(): place for place in places}
    return [
        _source(name, place.read_bytes()) for name, place in named.items() if ".git/" not in name
    ]


def read_paths(
    paths: Sequence[Path],
    *,
    each: bool = False,
    plans: Sequence[Path] = (),
    baseline: Path | None = None,
    profile: str | None = None,
    agent: str | None = None,
    task: str | None = None,
) -> Batch:
    """Read each path as a submission or a batch. Raises InputError if none can be read."""
    given = tuple(replace(file, role=Role.PLAN) for plan in plans for file in read_files(plan))
    earlier = Submission(baseline.name, tuple(read_files(baseline))) if baseline else None
    batches = []
    for path in paths:
        try:
            batches.append(_group(path.resolve().name, read_files(path), each))
        except InputError as error:
            batches.append(Batch(unread=(Unread(str(path), str(error)),)))
    batch = Batch.join(batches)
    if batch.unread and not batch.submissions:
        raise InputError(batch.unread[0].message)
    submissions = (
        replace(one, plans=given, baseline=earlier, profile=profile, agent=agent, task=task)
        for one in batch.submissions
    )
    return replace(batch, submissions=tuple(submissions))


def read_uploads(uploads: Iterable[tuple[str, bytes]], *, each: bool = False) -> Batch:
    """Read files that were uploaded together, each given as its relative path and content."""
    return _group("upload", [_source(name, content) for name, content in uploads], each)


def _source(path: str, content: bytes) -> SourceFile:
    if b"\0" in content:
        return SourceFile(path, "", Role.OTHER, FileStatus.SKIPPED, "binary file")
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return SourceFile(path, text, role_of(path, text))


def _group(name: str, files: list[SourceFile], each: bool) -> Batch:
    if not each:
        return Batch((Submission(name, tuple(files)),))
    folders: dict[str, list[SourceFile]] = {}
    for file in files:
        folder, _, rest = file.path.partition("/")
        if rest:
            folders.setdefault(folder, []).append(replace(file, path=rest))
    submissions = tuple(Submission(folder, tuple(own)) for folder, own in folders.items())
    return Batch(submissions, beside=tuple(file for file in files if "/" not in file.path))
