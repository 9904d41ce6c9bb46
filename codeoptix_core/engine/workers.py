"""Other processes that do tasks: on this machine, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Task = Callable[[Item], Outcome]
Submit = Callable[[Item], Future[Outcome]]

# How far each worker may get ahead of the slowest item, whose outcome is owed first.
_ITEMS_AHEAD = 8


class Workers(ABC):
    count: int
    death: type[Exception]  # What a future raises when its worker has died.

    @abstractmethod
    def doing(
        self, task: Task[Item, Outcome], items: int
    ) -> AbstractContextManager[Submit[Item, Outcome]]:
        """Take that many items for `task`. The end of the block drops any that are unfinished."""

    @contextmanager
    def map(
        self, task: Task[Item, Outcome], items: Sequence[Item]
    ) -> Iterator[Iterator[Outcome | None]]:
        """Give each item's outcome in order, or None for one that kills its worker."""
        ahead: deque[tuple[Item, Future[Outcome]]] = deque()

        def collect() -> Outcome | None:
            item, future = ahead.popleft()
            try:
                return self.wait_for(future)
            except self.death:  # It may only have stood beside the culprit.
                return self.alone(task, item)

        def outcomes() -> Iterator[Outcome | None]:
            for item in items:
                ahead.append((item, submit(item)))
                if len(ahead) > self.count * _ITEMS_AHEAD:
                    yield collect()
            while ahead:
                yield collect()

        with self.doing(task, len(items)) as submit:
            yield outcomes()

    def wait_for(self, future: Future[Outcome]) -> Outcome:
        return future.result()

    def alone(self, task: Task[Item, Outcome], item: Item) -> Outcome | None:
        try:
            with self.doing(task, 1) as submit:
                return submit(item).result()
        except self.death:
            return None


class Processes(Workers):
    """Each process gets the task once, and may keep in it what it learns from its items."""

    death = BrokenProcessPool

    def __init__(self, count: int) -> None:
        self.count = count

    @contextmanager
    def doing(self, task: Task[Item, Outcome], items: int) -> Iterator[Submit[Item, Outcome]]:
        # A fork starts ten times sooner, but is unsafe on macOS and in a server's thread.
        forks = sys.platform == "linux" and threading.current_thread() is threading.main_thread()
        context = multiprocessing.get_context("fork" if forks else "spawn")
        if not forks:
            # Otherwise a new interpreter imports from the current folder, which may be an upload.
            os.environ["PYTHONSAFEPATH"] = "1"
        stop_heard, stop = context.Pipe(duplex=False)

        def new_pool() -> ProcessPoolExecutor:
            count = min(self.count, max(1, items))
            return ProcessPoolExecutor(count, context, _start_worker, (task, stop_heard))

        pool = new_pool()

        def submit(item: Item) -> Future[Outcome]:
            nonlocal pool
            try:
                return pool.submit(_do, item)
            except BrokenProcessPool:
                pool.shutdown()
                pool = new_pool()
                return pool.submit(_do, item)

        with stop_heard, stop:
            try:
                yield submit
            finally:
                stop.send_bytes(b"stop")
                pool.shutdown(cancel_futures=True)


# The rest runs in the workers.
_task: Task[Any, Any]
_between_items: threading.Lock


def _start_worker(task: Task[Any, Any], stop: Connection) -> None:
    global _task, _between_items
    _task, _between_items = task, threading.Lock()
    _between_items.acquire()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    gc.disable()  # Tasks collect when it suits them.
    threading.Thread(target=_exit_when_unwanted, args=(stop,), daemon=True).start()


def _do(item: Any) -> Any:
    _between_items.release()
    try:
        return _task(item)
    finally:
        _between_items.acquire()


def _exit_when_unwanted(stop: Connection) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([stop, parent.sentinel])
    # A living parent would wait for ever for the rest of a half-sent outcome.
    while parent.is_alive() and not _between_items.acquire(timeout=0.1):
        pass
    os._exit(1)
