"""`evaluate`: score submissions, write the report, and exit with the verdict."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from codeoptix_core.cli.output import emit, progress_line, warn
from codeoptix_core.model.errors import InputError

FormatName = Literal["text", "json", "sarif", "markdown", "html", "csv"]


def evaluate(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="A folder, file, archive, patch or predictions file."),
    ],
    each: Annotated[bool, Option("--each", help="Take each subfolder as a submission.")] = False,
    behavior: Annotated[
        list[str] | None, Option(metavar="NAME", help="Run only this behavior. Repeatable.")
    ] = None,
    plan: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Use this plan, not those in the submission. Repeatable."),
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="PATH", help="The earlier version, to check for tampering.")
    ] = None,
    new_only: Annotated[
        bool, Option("--new-only", help="Fail only on findings that the baseline lacks.")
    ] = False,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="The agent that did the work.")
    ] = None,
    task: Annotated[str | None, Option(metavar="NAME", help="The task that it was given.")] = None,
    profile: Annotated[
        str | None, Option(metavar="ID", help="The declared profile that it worked under.")
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="Settings, in YAML.")] = None,
    attach: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Another tool's SARIF, to list unscored. Repeatable."),
    ] = None,
    jobs: Annotated[int, Option(metavar="N", min=1, help="How many processes to use.")] = 1,
    save: Annotated[bool, Option("--save", help="Keep the result for the dashboard.")] = False,
    advice: Annotated[bool, Option("--advice", help="List low-confidence findings too.")] = False,
    format_name: Annotated[FormatName, Option("--format", help="The report's format.")] = "text",
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write the report here, not to stdout.")
    ] = None,
) -> None:
    """Score agents' work. Exits 0 if all of it passes, 1 if not, and 2 if it is unusable."""
    from codeoptix_core.cli import scoring
    from codeoptix_core.engine import evaluate_batch
    from codeoptix_core.intake import read_paths
    from codeoptix_core.reports.formats import FORMATS, TERMINAL
    from codeoptix_core.reports.report import Report
    from codeoptix_core.review.review import Review

    _check_usage(paths, output, lacks_baseline=new_only and baseline is None)
    settings = scoring.chosen_settings(config, behavior or ())
    batch = read_paths(
        paths,
        each=each,
        plans=plan or (),
        baseline=baseline,
        profile=profile,
        agent=agent,
        task=task,
    )
    for unread in batch.unread:
        warn(f"Not evaluated: {unread.message}")
    submissions = batch.submissions
    if not submissions:
        raise InputError(f"There is no submission in {', '.join(map(str, paths))}.")
    if attach and len(submissions) > 1:
        raise InputError(f"--attach needs one submission, and there are {len(submissions):,}.")
    attached = [scoring.attached_findings(submission, attach or ()) for submission in submissions]

    with progress_line("Scoring") as progress:
        evaluations = list(evaluate_batch(submissions, settings, jobs=jobs, progress=progress))
    reviews = [
        Review(evaluation, others, folder=scoring.folder_in_checkout(submission, paths))
        for submission, evaluation, others in zip(submissions, evaluations, attached, strict=True)
    ]
    if new_only:
        known = scoring.known_fingerprints(submissions, settings, jobs)
        reviews = [replace(one, known=own) for one, own in zip(reviews, known, strict=True)]

    emit(FORMATS.get(format_name, TERMINAL).render(reviews, batch.unread, advice), output)
    if save:
        scoring.save(batch, reviews)
    raise typer.Exit(0 if Report(reviews, batch.unread).passed else 1)


def _check_usage(paths: list[Path], output: Path | None, lacks_baseline: bool) -> None:
    """Refuse a mistyped command before any time goes into it."""
    if lacks_baseline:
        raise InputError("--new-only needs --baseline, the version to compare with.")
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
    if output and not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: {output.parent} is not a folder.")
