"""The work of an evaluation, in pieces that run in this process or can be sent to another."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors import registry
from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.behaviors.scanning import FileScan, scan_file
from codeoptix_core.engine.changes import baseline_to_score, with_new_marked
from codeoptix_core.engine.evaluation import conclude, program_behaviors, without
from codeoptix_core.engine.preparing import prepared
from codeoptix_core.engine.settings import Settings
from codeoptix_core.engine.time_limit import OutOfTime, time_limit
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.limits import Limit
from codeoptix_core.model.source import FileStatus
from codeoptix_core.model.submission import Submission

Progress = Callable[[int, int], None]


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


@dataclass(frozen=True)
class Terms:
    """What every worker must agree on, though its own environment may differ."""

    settings: Settings
    registered: dict[str, type[BehaviorSpec]] = field(default_factory=registry.registered_by_calls)
    file_seconds: int = field(default_factory=lambda: Limit.FILE_SECONDS.maximum)
    too_slow: str = field(default_factory=lambda: f"Its analysis is {Limit.FILE_SECONDS.excess}.")

    def evaluate_each(self, submissions: Sequence[Submission]) -> list[Evaluation]:
        return [
            self.evaluate(submission, lambda version: Examination(version, self).evaluate())
            for submission in submissions
        ]

    def evaluate(
        self, submission: Submission, score: Callable[[Submission], Evaluation]
    ) -> Evaluation:
        """Evaluate with `score`, which is given a change's baseline too."""
        submission = prepared(submission, self.settings)
        baseline = baseline_to_score(submission)
        earlier = score(baseline) if baseline else None
        return with_new_marked(score(submission), earlier)


@dataclass
class Examination:
    """One submission's evaluation. Each process that takes part parses what it needs, once."""

    submission: Submission
    terms: Terms

    @cached_property
    def _program(self) -> Program:
        gc.collect(0)  # The previous submission's trees, if the collector is paused.
        return Program(self.submission)

    @cached_property
    def _behaviors(self) -> dict[str, BehaviorSpec]:
        for name, spec in self.terms.registered.items():
            registry.register_behavior(name, spec)
        return self.terms.settings.chosen_behaviors()

    @property
    def paths(self) -> list[str]:
        files = self.submission.files
        return sorted({file.path for file in files if file.status is not FileStatus.SKIPPED})

    def evaluate(self, progress: Progress | None = None) -> Evaluation:
        paths = self.paths
        scans: list[FileScan] = []
        with _collector_paused():
            for path in paths:
                scans.append(self._scan(path))
                if progress:
                    progress(len(scans), len(paths))
            return self.conclude(scans)

    def parse(self, paths: Sequence[str]) -> bool:
        """Only parse these files, to learn whether a worker survives it."""
        for path in paths:
            with suppress(OutOfTime), time_limit(self.terms.file_seconds):
                Program(self.submission).module(path)
        return True

    def scan(self, paths: Sequence[str]) -> list[FileScan]:
        with _collector_paused():
            return [self._scan(path) for path in paths]

    def conclude(self, scans: Sequence[FileScan]) -> Evaluation:
        program, too_slow = self._program, self.terms.too_slow
        if unsearched := {scan.path for scan in scans if not scan.is_searched}:
            program = Program(without(self.submission, unsearched, too_slow))
        for scan in scans:
            if scan.is_abandoned:
                program.abandon(scan.path, too_slow)
        with _collector_paused():
            return conclude(program, self._behaviors, scans, self.terms.settings)

    def _scan(self, path: str) -> FileScan:
        """A file that runs out of time is tried once more, as mere text."""
        program, behaviors = self._program, program_behaviors(self._behaviors)
        for is_abandoned in (False, True):
            with suppress(OutOfTime), time_limit(self.terms.file_seconds):
                scan = scan_file(program, program.files[path], behaviors)
                scan.is_abandoned = is_abandoned
                return scan
            program.abandon(path, self.terms.too_slow)
        return FileScan(path, is_searched=False)
