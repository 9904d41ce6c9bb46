"""Runs evaluations, here or among workers, and reports their progress."""

from collections.abc import Generator, Sequence
from contextlib import closing

from codeoptix_core.engine.settings import Settings
from codeoptix_core.engine.tasks import Examination, Progress, Terms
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
) -> Evaluation:
    """Score one submission. `progress` is told how many of its files are done.

    With `jobs` above 1, that many worker processes share the files.
    """
    settings.chosen_behaviors()  # Refuses bad settings, and loads what the workers will inherit.
    terms = Terms(settings)
    if jobs == 1:
        return terms.evaluate(submission, lambda each: Examination(each, terms).evaluate(progress))
    from codeoptix_core.engine import sharing, workers  # A plain run starts sooner without them.

    pool = workers.Processes(jobs)
    return terms.evaluate(submission, lambda each: sharing.share_files(pool, each, terms, progress))


def evaluate_batch(
    submissions: Sequence[Submission],
    settings: Settings = _DEFAULTS,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Generator[Evaluation, None, None]:
    """Score submissions in order, on the Dask cluster at `scheduler` if one is named.

    `progress` counts them, or the files of a lone one, which is always scored on this machine.
    Closing the generator stops the workers.
    """
    if len(submissions) == 1:
        yield evaluate(submissions[0], settings, jobs=jobs, progress=progress)
        return
    settings.chosen_behaviors()
    with closing(_each(submissions, Terms(settings), jobs, scheduler)) as evaluations:
        for done, evaluation in enumerate(evaluations, 1):
            yield evaluation
            if progress:
                progress(done, len(submissions))


def _each(
    submissions: Sequence[Submission], terms: Terms, jobs: int, scheduler: str | None
) -> Generator[Evaluation, None, None]:
    if jobs == 1 and not scheduler:
        yield from (terms.evaluate_each([submission])[0] for submission in submissions)
        return
    from codeoptix_core.engine import cluster, sharing, workers

    if scheduler:
        with cluster.connected(scheduler) as remote:
            yield from sharing.share_submissions(remote, submissions, terms)
    else:
        yield from sharing.share_submissions(workers.Processes(jobs), submissions, terms)
