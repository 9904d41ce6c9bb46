"""Shares evaluations among workers, and finds the file to blame when one of them dies."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from codeoptix_core.behaviors.scanning import FileScan
from codeoptix_core.engine.evaluation import unscored, without
from codeoptix_core.engine.tasks import Examination, Progress, Terms
from codeoptix_core.engine.workers import Workers
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.submission import Submission

CRASHED_ON_FILE = "The process that analysed it crashed or ran out of memory."
CRASHED = "The process that scored it crashed or ran out of memory."
# Sizes are in characters. A message to a worker costs about as much as a hundred lines do.
_SMALLEST_SHARE = 20_000
_SIZE_OF_NOTHING = 1_000  # What even an empty submission costs.


def share_files(
    workers: Workers, submission: Submission, terms: Terms, progress: Progress | None
) -> Evaluation:
    examination = Examination(submission, terms)
    paths = examination.paths
    sizes = {file.path: len(file.text) for file in submission.files}
    scans: list[FileScan] = []
    with workers.map(examination.scan, [*_shares(paths, sizes, workers.count)]) as outcomes:
        for share in outcomes:
            if share is None:
                break
            scans += share
            if progress:
                progress(len(scans), len(paths))
    if len(scans) < len(paths):
        return _rescued(workers, submission, terms)
    return examination.conclude(scans)


def _shares(paths: Sequence[str], sizes: dict[str, int], count: int) -> Iterator[list[str]]:
    """Neighbours stay together, as they import the same files. Shares shrink to an even finish."""
    remaining = sum(sizes.values())
    share, size = [], 0
    for path in paths:
        share.append(path)
        size += sizes[path]
        if size >= max(_SMALLEST_SHARE, remaining / (2 * count)) or path == paths[-1]:
            yield share
            share, size, remaining = [], 0, remaining - size


def share_submissions(
    workers: Workers, submissions: Sequence[Submission], terms: Terms
) -> Iterator[Evaluation]:
    groups = _groups(submissions)
    with workers.map(terms.evaluate_each, groups) as outcomes:
        for group, scored in zip(groups, outcomes, strict=True):
            yield from scored or (
                _alone(workers, each, terms) or _rescued(workers, each, terms) for each in group
            )


def _groups(submissions: Sequence[Submission]) -> list[list[Submission]]:
    groups: list[list[Submission]] = []
    size = _SMALLEST_SHARE
    for submission in submissions:
        if size >= _SMALLEST_SHARE:
            groups.append([])
            size = 0
        groups[-1].append(submission)
        size += _SIZE_OF_NOTHING + sum(len(file.text) for file in submission.files)
    return groups


def _alone(workers: Workers, submission: Submission, terms: Terms) -> Evaluation | None:
    scored = workers.alone(terms.evaluate_each, [submission])
    return scored[0] if scored else None


def _rescued(workers: Workers, submission: Submission, terms: Terms) -> Evaluation:
    # Parsing comes first, so that no file is blamed for importing one that kills the parser.
    for step in (Examination.parse, Examination.scan):
        examination = Examination(submission, terms)
        fatal = _fatal_paths(workers, partial(step, examination), examination.paths)
        submission = without(submission, fatal, CRASHED_ON_FILE)
    return _alone(workers, submission, terms) or unscored(submission, terms.settings, CRASHED)


def _fatal_paths(workers: Workers, step: Callable[..., Any], paths: Sequence[str]) -> list[str]:
    if workers.alone(step, paths) is not None:
        return []
    if len(paths) <= 1:
        return list(paths)
    halves = paths[: len(paths) // 2], paths[len(paths) // 2 :]
    return [path for half in halves for path in _fatal_paths(workers, step, half)]
