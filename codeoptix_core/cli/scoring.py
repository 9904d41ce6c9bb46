"""The steps of `evaluate` that come before and after the engine."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codeoptix_core.behaviors.judging import NO_CODE
from codeoptix_core.cli.output import progress_line, warn
from codeoptix_core.engine import Settings, evaluate_batch
from codeoptix_core.intake import Batch
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.review import Review
from codeoptix_core.review.wording import listed, plural


def chosen_settings(config: Path | None, only: Sequence[str]) -> Settings:
    settings = Settings()
    if config:
        from codeoptix_core.engine.config_file import read_settings  # pydantic is slow to import.

        settings = read_settings(config)
    settings = replace(settings, only=tuple(dict.fromkeys(only)))
    if not settings.chosen_behaviors():
        raise InputError(f"{config} turns every behavior off, so nothing would be checked.")
    return settings


def required_submissions(batch: Batch, paths: Sequence[Path]) -> Sequence[Submission]:
    if not batch.submissions:
        raise InputError(f"There is no submission in {listed(map(str, paths))}.")
    return batch.submissions


def attached_findings(
    files: Sequence[Path], submissions: Sequence[Submission]
) -> tuple[Finding, ...]:
    if not files:
        return ()
    if len(submissions) > 1:
        raise InputError(f"--attach needs one submission, and there are {len(submissions):,}.")
    from codeoptix_core.reports.sarif_import import read_sarif  # pydantic is slow to import.

    findings: dict[str, Finding] = {}
    for file in files:
        try:
            content = file.read_bytes()
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error
        found = read_sarif(content, str(file), submissions[0])
        findings |= {finding.fingerprint: finding for finding in found}
    return tuple(findings.values())


def known_fingerprints(
    submissions: Sequence[Submission], settings: Settings, jobs: int
) -> list[frozenset[str]]:
    """Score each baseline as its submission is scored, to learn which findings are not new."""
    baselines = [
        replace(
            submission.baseline or Submission(submission.name, ()),
            plans=submission.plans,
            requirements=submission.requirements,
        )
        for submission in submissions
    ]
    with progress_line("Scoring the baseline") as progress:
        return [
            frozenset(
                finding.fingerprint
                for result in evaluation.results
                for finding in result.findings
                if finding.rule != NO_CODE.id  # Delivering nothing twice is no excuse.
            )
            for evaluation in evaluate_batch(baselines, settings, jobs=jobs, progress=progress)
        ]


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
    from codeoptix_core.store import findings, open_store, submissions  # SQLAlchemy is slow too.

    store = open_store()
    for submission, review in zip(batch.submissions, reviews, strict=True):
        submission_id = submissions.save(store, submission, review.evaluation)
        if review.attached:
            findings.attach(store, submission_id, review.attached)
    warn(f"Saved {plural(len(reviews), 'submission')}. To see more, run: codeoptix-review serve")
