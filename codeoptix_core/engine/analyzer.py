"""The steps of one evaluation. Each runs under its time limit, here or in a worker."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.behaviors.scanning import FileScan, Scanner, scan_file
from codeoptix_core.engine.cache import Reads, ScanCache, TracedProgram, open_cache
from codeoptix_core.engine.changes import baseline_to_score, with_new_marked
from codeoptix_core.engine.evaluation import conclude, unscored, without
from codeoptix_core.engine.options import RunOptions
from codeoptix_core.engine.preparing import prepared
from codeoptix_core.engine.program import TimedProgram
from codeoptix_core.engine.time_limit import OutOfTime, time_limit
from codeoptix_core.model.evaluation import Evaluation, Result, Status
from codeoptix_core.model.source import FileStatus
from codeoptix_core.model.submission import Submission

Progress = Callable[[int, int], None]

# Trees take about twenty times their source. Past this many characters, they are let go.
_MOST_SOURCE_HELD = 7_000_000


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Trees are large and live long, so collecting as they grow only doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class Analyzer:
    """Works on one version of a submission. Each process that takes part parses what it needs."""

    submission: Submission
    options: RunOptions

    @cached_property
    def paths(self) -> list[str]:
        files = self.submission.files
        return sorted({file.path for file in files if file.status is not FileStatus.SKIPPED})

    def evaluate(self, progress: Progress | None = None) -> Evaluation:
        with _collector_paused():
            return self.conclude(self.scan(self.paths, progress))

    def cached_results(self) -> tuple[Result, ...] | None:
        cache = open_cache(self.submission, self.options, self._behaviors)
        return cache.load_results() if cache else None

    def scan(self, paths: Sequence[str], progress: Progress | None = None) -> list[FileScan]:
        scans: list[FileScan] = []
        with _collector_paused():
            for path in paths:
                scans.append(self._cached_scan(path) or self._scan(path))
                if progress:
                    progress(len(scans), len(paths))
            if self._cache:
                self._cache.save_scans(self._program)
        return scans

    def conclude(self, scans: Sequence[FileScan]) -> Evaluation:
        program: TimedProgram = self._program
        limits, settings = self.options.limits, self.options.settings
        if unsearched := {scan.path for scan in scans if not scan.is_searched}:
            program = TimedProgram(without(self.submission, unsearched, limits.file_reason), limits)
        for path in set[str]().union(*(scan.timed_out for scan in scans)) - unsearched:
            program.time_out(path)
        # A file may have run out of time in another worker than the one that scanned it.
        scans = [
            replace(scan, failure=limits.file_reason) if scan.path in program.timed_out else scan
            for scan in scans
        ]
        try:
            with _collector_paused(), time_limit(program.whole_seconds):
                evaluation = conclude(program, self._behaviors, scans, settings)
        except OutOfTime:
            return unscored(self.submission, settings, limits.whole_reason(self.submission))
        has_error = any(result.status is Status.ERROR for result in evaluation.results)
        has_failure = any(scan.failure for scan in scans)
        if self._cache and not (unsearched or program.timed_out or has_error or has_failure):
            self._cache.save_results(evaluation.results)
        return evaluation

    @cached_property
    def _program(self) -> TracedProgram:
        gc.collect(0)  # The trees of the previous program, if the collector is paused.
        return TracedProgram(self.submission, self.options.limits)

    @cached_property
    def _behaviors(self) -> dict[str, BehaviorSpec]:
        return self.options.behaviors()

    @cached_property
    def _scanners(self) -> dict[str, Scanner[Any]]:
        return {name: each for name, each in self._behaviors.items() if isinstance(each, Scanner)}

    @cached_property
    def _cache(self) -> ScanCache | None:
        return open_cache(self.submission, self.options, self._behaviors)

    def _cached_scan(self, path: str) -> FileScan | None:
        return self._cache.load_scan(self._program, path) if self._cache else None

    def _scan(self, path: str) -> FileScan:
        """A file that runs out of time is tried once more, as mere text."""
        self._free_trees()
        program = self._program
        for _ in range(2):
            with suppress(OutOfTime), program.scanning(path, reads := Reads()) as view:
                with time_limit(self.options.limits.file_seconds, path):
                    scan = scan_file(view, view.files[path], self._scanners)
                scan.timed_out = frozenset(program.timed_out)
                if self._cache and not (scan.timed_out or scan.errors or scan.failure):
                    self._cache.add_scan(scan, reads)
                return scan
            program.time_out(path)
        return FileScan(path, is_searched=False)

    def _free_trees(self) -> None:
        """Summaries and symbols all point into trees, so the whole program is begun again."""
        old = self._program
        # If most trees are there for other files' sake, they would only be parsed again.
        if old.scanned_size < _MOST_SOURCE_HELD or 2 * old.scanned_size < sum(old.parsed.values()):
            return
        if self._cache:
            self._cache.save_scans(old)
        self._program = old.without_trees()
        del old
        gc.collect()


def prepare(submission: Submission, options: RunOptions) -> Submission | None:
    """Return None if it ran out of time."""
    with suppress(OutOfTime), time_limit(options.limits.whole_seconds(submission)):
        return prepared(submission, options.settings)
    return None


def evaluate_prepared(
    submission: Submission, options: RunOptions, run: Callable[[Analyzer], Evaluation]
) -> Evaluation:
    """Evaluate with `run`, which is given a change's baseline too, unless that is cached."""
    earlier = None
    if baseline := baseline_to_score(submission):
        earlier = Analyzer(baseline, options).cached_results()
        earlier = earlier or run(Analyzer(baseline, options)).results
    return with_new_marked(run(Analyzer(submission, options)), earlier or ())


def evaluate_here(
    submission: Submission, options: RunOptions, progress: Progress | None = None
) -> Evaluation:
    if ready := prepare(submission, options):
        return evaluate_prepared(ready, options, lambda analyzer: analyzer.evaluate(progress))
    return unscored(submission, options.settings, options.limits.whole_reason(submission))
