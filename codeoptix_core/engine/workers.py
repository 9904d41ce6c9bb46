"""Worker processes on this machine, which may crash or hang without harm to their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any, TypeVar
from zlib import crc32

import pebble

from codeoptix_core.engine import time_limit

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# How far each worker may get ahead of the slowest item, whose outcome is owed first.
ITEMS_AHEAD = 8
# How a worker ends when its time is up: killed by its own timer, or with the code of `timeout`.
_OUT_OF_TIME = -signal.SIGPROF if time_limit.HAS_TIMERS else 124
_NO_FILE = 0

pebble.CONSTS.sleep_unit = 0.01  # Its default adds a tenth of a second to every pool's end.


@dataclass(frozen=True)
class WorkerLost:
    """Stands for the outcome of an item whose worker died."""

    is_out_of_time: bool
    checksum: int  # Of the path of the file that the worker was reading.

    def was_reading(self, path: str) -> bool:
        return self.checksum == _checksum(path)


def _checksum(path: str | None) -> int:
    return _NO_FILE if path is None else 1 + crc32(path.encode(errors="replace"))


def in_order(
    submit: Callable[[int], Future[Outcome]], items: int, ahead: int
) -> Iterator[Future[Outcome]]:
    """Submit items by their numbers, a few ahead, so that outcomes do not pile up in memory."""
    pending: deque[Future[Outcome]] = deque()
    for number in range(items):
        pending.append(submit(number))
        if len(pending) > ahead:
            yield pending.popleft()
    yield from pending


@contextmanager
def mapped(
    task: Callable[[Item], Outcome], items: Sequence[Item], count: int
) -> Iterator[Iterator[Outcome | WorkerLost]]:
    """Give each item's outcome, in order. The end of the block stops the workers.

    Each process gets the task once, and may keep in it what it learns from its items.
    """
    context = _context()
    reading = context.RawArray("Q", len(items))  # For each item, the checksum of a path.
    count = max(1, min(count, len(items)))
    arguments = task, reading, dict(os.environ)
    pool = pebble.ProcessPool(count, 0, _start_worker, arguments, context)

    def submit(number: int) -> Future[Outcome]:
        if pool.active:
            return pool.schedule(_do, (number, items[number]))
        refused: Future[Outcome] = Future()
        refused.set_exception(BrokenProcessPool())
        return refused

    def outcomes() -> Iterator[Outcome | WorkerLost]:
        for number, future in enumerate(in_order(submit, len(items), count * ITEMS_AHEAD)):
            try:
                yield future.result()
            except pebble.ProcessExpired as death:
                yield WorkerLost(death.exitcode == _OUT_OF_TIME, reading[number])
            except BrokenProcessPool:  # A worker died between items, or could not start.
                yield WorkerLost(False, _NO_FILE)

    try:
        yield outcomes()
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _context() -> Any:
    # A fork starts ten times sooner, but is unsafe on macOS and in a server's thread.
    is_main = threading.current_thread() is threading.main_thread()
    if sys.platform == "linux" and is_main:
        return multiprocessing.get_context("fork")
    # Otherwise a new interpreter imports from the current folder, which may be an upload.
    os.environ["PYTHONSAFEPATH"] = "1"
    if is_main:
        return multiprocessing.get_context("spawn")
    if sys.platform != "win32":
        # A thread may score many small submissions in turn, so these are imported only once.
        multiprocessing.set_forkserver_preload(
            [f"{__package__}.parallel", f"{__package__}.warm_up"]
        )
    return _ThreadContext()


if sys.platform == "win32":
    from multiprocessing.context import SpawnContext as _Context
    from multiprocessing.context import SpawnProcess as _Process
else:
    from multiprocessing.context import ForkServerContext as _Context
    from multiprocessing.context import ForkServerProcess as _Process


class _ThreadProcess(_Process):
    """A new process first runs `__main__` again, and in Streamlit's threads that is a page."""

    _lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _ThreadContext(_Context):
    Process = _ThreadProcess


# The rest runs in the workers.
_task: Callable[[Any], Any]
_reading: Any
_number = 0
_deadline = float("inf")  # In processor time. It serves only where there are no timers.


def _start_worker(task: Callable[[Any], Any], reading: Any, environment: dict[str, str]) -> None:
    global _task, _reading
    _task, _reading = task, reading
    os.environ.clear()  # A fork server has the environment of the day that it began.
    os.environ.update(environment)
    time_limit.watchdog = _watching
    # A handler written in Python would never run while native code is stuck.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if time_limit.HAS_TIMERS:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
    gc.freeze()
    gc.disable()  # Tasks collect when it suits them.
    threading.Thread(target=_exit_when_unwanted, daemon=True).start()


def _do(number: int, item: Any) -> Any:
    global _number
    _number = number
    return _task(item)


@contextmanager
def _watching(seconds: float, path: str | None) -> Iterator[None]:
    """Tell the parent which file to blame, and die if the block cannot be interrupted in time."""
    enclosing_file, _reading[_number] = _reading[_number], _checksum(path)
    enclosing_seconds = _die_after(2 * seconds if time_limit.HAS_TIMERS else seconds)
    try:
        yield
    finally:
        _die_after(enclosing_seconds)
        _reading[_number] = enclosing_file


def _die_after(seconds: float) -> float:
    """Return what was left of the previous allowance. Zero is no limit."""
    global _deadline
    if time_limit.HAS_TIMERS:
        return signal.setitimer(signal.ITIMER_PROF, seconds)[0]
    now = time.process_time()
    left, _deadline = _deadline - now, now + (seconds or float("inf"))
    return left


def _exit_when_unwanted() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    while not wait([parent.sentinel], timeout=0.5):
        if time.process_time() > _deadline:
            os._exit(_OUT_OF_TIME)
    os._exit(1)
