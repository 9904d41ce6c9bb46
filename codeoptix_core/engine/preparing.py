"""Settles what each file is, before any of them is scanned."""

from dataclasses import replace

from codeoptix_core.engine.renames import with_renames
from codeoptix_core.engine.settings import Settings
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, Omission, SourceFile, content_digest
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.roles import settled

_EXCLUDED = "The reviewer's settings exclude it."


def prepared(submission: Submission, settings: Settings) -> Submission:
    if settings.exclude:
        submission = _without_excluded(submission, settings.exclude)
    return with_renames(settled(submission))


def checked_pattern(pattern: str) -> str:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError:
        raise InputError(f"{pattern!r} is not a pattern that a .gitignore could hold.") from None
    return pattern


def _without_excluded(submission: Submission, patterns: tuple[str, ...]) -> Submission:
    from pathspec import GitIgnoreSpec  # Slow to import, and seldom needed.

    excludes = GitIgnoreSpec.from_lines(patterns).match_file

    def kept(file: SourceFile) -> SourceFile:
        if file.omission is Omission.NOT_WORK or not excludes(file.path):
            return file
        return replace(
            file,
            text="",
            status=FileStatus.SKIPPED,
            reason=_EXCLUDED,
            omission=Omission.EXCLUDED,
            digest=file.digest or content_digest(file.text.encode(errors="replace")),
        )

    baseline = submission.baseline and _without_excluded(submission.baseline, patterns)
    return replace(submission, files=tuple(map(kept, submission.files)), baseline=baseline)
