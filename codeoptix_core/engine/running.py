"""Runs evaluations, and reports their progress."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.scanning import scan_file
from codeoptix_core.engine.evaluation import conclude, program_behaviors
from codeoptix_core.engine.settings import Settings
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.source import FileStatus
from codeoptix_core.model.submission import Submission

Progress = Callable[[int, int], None]
_DEFAULTS = Settings()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Trees are large and live to the end, so collecting as they grow only doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def evaluate(
    submission: Submission,
    settings: Settings = _DEFAULTS,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Evaluation:
    """Score one submission. `progress` is told how many of its files are done."""
    behaviors = settings.chosen_behaviors()
    scanning = program_behaviors(behaviors)
    with _collector_paused():
        program = Program(submission)
        files = [file for file in program.files.values() if file.status is not FileStatus.SKIPPED]
        scans = []
        for file in files:
            scans.append(scan_file(program, file, scanning))
            if progress:
                progress(len(scans), len(files))
        return conclude(program, behaviors, scans, settings)


def evaluate_batch(
    submissions: Sequence[Submission],
    settings: Settings = _DEFAULTS,
    *,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Iterator[Evaluation]:
    """Score submissions in order. `progress` counts them, or the files of a lone one."""
    if len(submissions) == 1:
        yield evaluate(submissions[0], settings, jobs=jobs, progress=progress)
        return
    for done, submission in enumerate(submissions, 1):
        yield evaluate(submission, settings, jobs=jobs)
        if progress:
            progress(done, len(submissions))
