"""A program in which each parse and each whole-program fact has a time limit of its own."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from codeoptix_core.engine.time_limit import OutOfTime, TimeLimits, time_limit
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.program import Fact, Program


class TimedProgram(Program):
    """So no file is blamed for the work that it only happened to ask for first."""

    def __init__(self, submission: Submission, limits: TimeLimits) -> None:
        super().__init__(submission)
        self.limits = limits
        self.whole_seconds = limits.whole_seconds(submission)
        self.timed_out: set[str] = set()
        self.slow_facts: set[Callable[[Program], Any]] = set()
        self.parsed: dict[str, int] = {}  # The size of each tree's source.

    def module(self, path: str) -> Module | None:
        if path in self.parsed:
            return super().module(path)
        try:
            with time_limit(self.limits.file_seconds, path):
                module = super().module(path)
        except OutOfTime:
            self.time_out(path)
            return None
        self.parsed[path] = len(module.source) if module else 0
        return module

    def time_out(self, path: str) -> None:
        self.timed_out.add(path)
        self.abandon(path, self.limits.file_reason)

    def shared(self, build: Callable[[Program], Fact]) -> Fact:
        if build in self._facts:
            return super().shared(build)
        if build not in self.slow_facts:
            try:
                with time_limit(self.whole_seconds):
                    return super().shared(build)
            except OutOfTime:
                self.slow_facts.add(build)
        raise InputError(self.limits.whole_reason(self.submission))

    @cached_property
    def baseline(self) -> "TimedProgram | None":
        earlier = self.submission.baseline
        return TimedProgram(earlier, self.limits) if earlier else None
