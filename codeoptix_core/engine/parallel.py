"""Shares evaluations among workers. A file that kills one is skipped, and the rest are kept."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from codeoptix_core.behaviors.scanning import FileScan
from codeoptix_core.engine import cluster
from codeoptix_core.engine.analyzer import (
    Analyzer,
    Progress,
    evaluate_here,
    evaluate_prepared,
    prepare,
)
from codeoptix_core.engine.evaluation import unscored, without
from codeoptix_core.engine.options import RunOptions
from codeoptix_core.engine.workers import Outcome, WorkerLost, mapped
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.submission import Submission

CRASHED_ON_FILE = "The process that analysed it crashed or ran out of memory."
CRASHED = "The process that scored it crashed or ran out of memory."
# Sizes are in characters. A message to a worker costs about as much as a hundred lines do.
_SMALLEST_SHARE = 20_000
_SIZE_OF_NOTHING = 1_000  # What even an empty submission costs.


class _WorkersLost(Exception):
    def __init__(self, *losses: WorkerLost) -> None:
        self.losses = losses


def evaluate_among_workers(
    submission: Submission, options: RunOptions, jobs: int, progress: Progress | None = None
) -> Evaluation:
    """Nothing is parsed in this process, since a fault in native code would end the run."""
    limits = options.limits
    while True:
        try:
            return _evaluate(submission, options, jobs, progress)
        except _WorkersLost as lost:
            remaining = submission
            for loss in lost.losses:
                reason = limits.file_reason if loss.is_out_of_time else CRASHED_ON_FILE
                remaining = without(remaining, _blamed(remaining, loss), reason)
            if remaining == submission:
                is_slow = lost.losses[0].is_out_of_time
                cause = limits.whole_reason(submission) if is_slow else CRASHED
                return unscored(submission, options.settings, cause)
            submission = remaining


def _blamed(submission: Submission, loss: WorkerLost) -> set[str]:
    files = (*submission.files, *(submission.baseline.files if submission.baseline else ()))
    return {file.path for file in files if loss.was_reading(file.path)}


def _evaluate(
    submission: Submission, options: RunOptions, jobs: int, progress: Progress | None
) -> Evaluation:
    if _size(submission) < _SMALLEST_SHARE:
        evaluation = _in_a_worker(evaluate_here, submission, options)
        if progress and (count := len(Analyzer(submission, options).paths)):
            progress(count, count)
        return evaluation
    if ready := _in_a_worker(prepare, submission, options):
        return evaluate_prepared(ready, options, partial(_share_files, jobs, progress))
    return unscored(submission, options.settings, options.limits.whole_reason(submission))


def _in_a_worker(function: Callable[..., Outcome], *arguments: object) -> Outcome:
    """The arguments travel with the task, so a forked worker needs no copy of them."""
    with mapped(partial(_call, partial(function, *arguments)), [None], 1) as outcomes:
        outcome = next(outcomes)
    if isinstance(outcome, WorkerLost):
        raise _WorkersLost(outcome)
    return outcome


def _call(function: Callable[[], Outcome], _: None) -> Outcome:
    return function()


def _share_files(jobs: int, progress: Progress | None, analyzer: Analyzer) -> Evaluation:
    paths = analyzer.paths
    sizes = {file.path: len(file.text) for file in analyzer.submission.files}
    scans: list[FileScan] = []
    losses = []
    with mapped(analyzer.scan, [*_shares(paths, sizes, jobs)], jobs) as outcomes:
        for share in outcomes:
            if isinstance(share, WorkerLost):
                losses.append(share)
                continue
            scans += share
            if progress:
                progress(len(scans), len(paths))
    if losses:
        raise _WorkersLost(*losses)
    return _in_a_worker(analyzer.conclude, scans)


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
    submissions: Sequence[Submission], options: RunOptions, jobs: int
) -> Iterator[Evaluation]:
    groups = _groups(submissions)
    with mapped(partial(_evaluate_each, options), groups, jobs) as outcomes:
        for group, scored in zip(groups, outcomes, strict=True):
            if isinstance(scored, WorkerLost):
                yield from (evaluate_among_workers(each, options, 1) for each in group)
            else:
                yield from scored


def share_on_cluster(
    submissions: Sequence[Submission], options: RunOptions, scheduler: str
) -> Iterator[Evaluation]:
    with cluster.connected(scheduler) as remote:
        for scored in remote.map(partial(_evaluate_in_one_worker, options), _groups(submissions)):
            yield from scored


def _evaluate_each(options: RunOptions, group: Sequence[Submission]) -> list[Evaluation]:
    return [evaluate_here(submission, options) for submission in group]


def _evaluate_in_one_worker(options: RunOptions, group: Sequence[Submission]) -> list[Evaluation]:
    return list(share_submissions(group, options, 1))


def _groups(submissions: Sequence[Submission]) -> list[list[Submission]]:
    groups: list[list[Submission]] = []
    size = _SMALLEST_SHARE
    for submission in submissions:
        if size >= _SMALLEST_SHARE:
            groups.append([])
            size = 0
        groups[-1].append(submission)
        size += _size(submission)
    return groups


def _size(submission: Submission) -> int:
    return _SIZE_OF_NOTHING + sum(len(file.text) for file in submission.files)
