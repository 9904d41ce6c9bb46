"""The steps of `evaluate` that come before and after the engine."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codeoptix_core.cli.output import progress_line, warn
from codeoptix_core.engine import Settings, evaluate_batch
from codeoptix_core.engine.preparing import checked_pattern
from codeoptix_core.intake import Batch
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.source import Role
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.review import Review
from codeoptix_core.review.wording import plural


def chosen_settings(config: Path | None, only: Sequence[str], exclude: Sequence[str]) -> Settings:
    settings = Settings()
    if config:
        from codeoptix_core.engine.config_file import read_settings  # pydantic is slow to import.

        settings = read_settings(config)
    excluded = (*settings.exclude, *map(checked_pattern, exclude))
    settings = replace(settings, only=tuple(dict.fromkeys(only)), exclude=excluded)
    if not settings.chosen_behaviors():
        raise InputError(f"{config} turns every behavior off, so nothing would be checked.")
    return settings


def attached_findings(submission: Submission, logs: Sequence[Path]) -> tuple[Finding, ...]:
    """Other tools' findings, from the logs given and from any among the submission's files."""
    if not logs and not any(file.role is Role.SARIF for file in submission.files):
        return ()
    from codeoptix_core.reports import sarif_import  # pydantic is slow to import.

    findings, faults = sarif_import.read_enclosed_sarif(submission)
    for fault in faults:
        warn(f"Not attached to {submission.name}: {fault}")
    for log in logs:
        try:
            content = log.read_bytes()
        except OSError as error:
            raise InputError(f"{log} cannot be read: {error.strerror}.") from error
        findings += sarif_import.read_sarif(content, str(log), submission)
    return sarif_import.distinct(findings)


def scored(
    submissions: Sequence[Submission], settings: Settings, jobs: int, scheduler: str | None
) -> list[Evaluation]:
    with progress_line("Scoring") as progress:
        return list(
            evaluate_batch(submissions, settings, jobs=jobs, scheduler=scheduler, progress=progress)
        )


def folder_in_checkout(submission: Submission, paths: Sequence[Path]) -> str:
    """Give the way from the top of a git checkout to the submission, if it lies in one."""
    first = next((file.path for file in submission.files), "")
    for path in map(Path.resolve, paths):
        for root in (path / submission.name, path) if path.is_dir() else (path.parent,):
            if os.path.exists(root / first):
                tops = (top for top in (root, *root.parents) if os.path.exists(top / ".git"))
                return "/".join(root.relative_to(next(tops, root)).parts)
    return ""


def save(batch: Batch, reviews: Sequence[Review]) -> None:
    from codeoptix_core.store import arena, findings, open_store, submissions  # Slow to import.

    store = open_store()
    for submission, review in zip(batch.submissions, reviews, strict=True):
        submission_id = submissions.save(store, submission, review.evaluation)
        if review.attached:
            findings.attach(store, submission_id, review.attached)
    for fault in arena.save_files(store, batch.beside):
        warn(fault)
    warn(f"Saved {plural(len(reviews), 'submission')}. To see more, run: codeoptix-review serve")
