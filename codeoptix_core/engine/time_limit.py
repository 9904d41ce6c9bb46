"""Limits on processor time, so that a busy machine changes no result."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field

from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.submission import Submission

HAS_TIMERS = hasattr(signal, "setitimer")  # Windows has none.


class OutOfTime(BaseException):
    """No `except Exception` on its way may take it for a fault of the code that it stopped."""


@dataclass(frozen=True)
class TimeLimits:
    """Read once, so that workers with another environment agree."""

    file_seconds: int = field(default_factory=lambda: Limit.FILE_SECONDS.maximum)
    file_reason: str = field(
        default_factory=lambda: f"Its analysis is {Limit.FILE_SECONDS.excess}."
    )

    def whole_seconds(self, submission: Submission) -> int:
        """A step that reads every file gets one file's time, and as much again for each MB."""
        files = (*submission.files, *(submission.baseline.files if submission.baseline else ()))
        return self.file_seconds * (1 + sum(len(file.text) for file in files) // MEGABYTE)

    def whole_reason(self, submission: Submission) -> str:
        return (
            f"A step over the whole submission took more than {self.whole_seconds(submission):,}"
            f" seconds (raise the limit with {Limit.FILE_SECONDS.variable})."
        )


# A worker sets this, to end its process if native code ignores the interruption.
watchdog: Callable[[float, str | None], AbstractContextManager[None]] | None = None


def can_interrupt() -> bool:
    """Only a process's main thread gets signals."""
    return HAS_TIMERS and threading.current_thread() is threading.main_thread()


@contextmanager
def time_limit(seconds: float, path: str | None = None) -> Iterator[None]:
    """Raise `OutOfTime` inside the block, once it has run for `seconds`.

    `path` is the file to blame. The clock of an enclosing limit stands still meanwhile.
    """
    with watchdog(seconds, path) if watchdog else nullcontext():
        if not can_interrupt():
            yield
            return
        usual = signal.signal(signal.SIGVTALRM, _interrupt)
        enclosing, _ = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, enclosing)
            signal.signal(signal.SIGVTALRM, usual)


def _interrupt(*_: object) -> None:
    raise OutOfTime
