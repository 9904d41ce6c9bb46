"""Runs evaluations, here or among workers, and reports their progress."""

from collections.abc import Generator, Sequence
from contextlib import closing

from codeoptix_core.engine.analyzer import Progress, evaluate_here
from codeoptix_core.engine.options import RunOptions
from codeoptix_core.engine.settings import Settings
from codeoptix_core.engine.time_limit import can_interrupt
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.submission import Submission

SCHEDULER_VARIABLE = "CODEOPTIX_SCHEDULER"
_DEFAULTS = Settings()


def evaluate(
    submission: Submission,
    settings: Settings = _DEFAULTS,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
    use_cache: bool = True,
) -> Evaluation:
    """Score one submission. `progress` is told how many of its files are done.

    With `jobs` above 1, that many worker processes share the files. Where time cannot be limited,
    as in a thread, even one job runs in a worker.
    """
    settings.chosen_behaviors()  # Refuses bad settings, and loads what the workers will inherit.
    options = RunOptions(settings, use_cache)
    if jobs == 1 and can_interrupt():
        return evaluate_here(submission, options, progress)
    from codeoptix_core.engine import parallel  # A plain run starts sooner without it.

    return parallel.evaluate_among_workers(submission, options, jobs, progress)


def evaluate_batch(
    submissions: Sequence[Submission],
    settings: Settings = _DEFAULTS,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    use_cache: bool = True,
) -> Generator[Evaluation, None, None]:
    """Score submissions in order, on the Dask cluster at `scheduler` if one is named.

    `progress` counts them, or the files of a lone one, which is always scored on this machine.
    Closing the generator stops the workers.
    """
    if len(submissions) == 1:
        yield evaluate(submissions[0], settings, jobs=jobs, progress=progress, use_cache=use_cache)
        return
    settings.chosen_behaviors()
    options = RunOptions(settings, use_cache)
    with closing(_each(submissions, options, jobs, scheduler)) as evaluations:
        for done, evaluation in enumerate(evaluations, 1):
            yield evaluation
            if progress:
                progress(done, len(submissions))


def _each(
    submissions: Sequence[Submission], options: RunOptions, jobs: int, scheduler: str | None
) -> Generator[Evaluation, None, None]:
    if jobs == 1 and not scheduler and can_interrupt():
        yield from (evaluate_here(submission, options) for submission in submissions)
        return
    from codeoptix_core.engine import parallel

    if scheduler:
        yield from parallel.share_on_cluster(submissions, options, scheduler)
    else:
        yield from parallel.share_submissions(submissions, options, jobs)
