"""Workers on a Dask cluster."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from typing import Any

from codeoptix_core.engine.workers import ITEMS_AHEAD, Item, Outcome, in_order
from codeoptix_core.model.errors import InputError

_PATIENCE_SECONDS = 60


class Cluster:
    def __init__(self, client: Any, address: str, death: type[Exception]) -> None:
        self._client, self._address, self._death = client, address, death
        self._require_workers()
        self.count: int = sum(client.nthreads().values())

    def map(self, task: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """Give each item's outcome, in order."""
        executor = self._client.get_executor(pure=False)

        def submit(number: int) -> Future[Outcome]:
            future: Future[Outcome] = executor.submit(_do, task, items[number])
            return future

        try:
            futures = in_order(submit, len(items), self.count * ITEMS_AHEAD)
            for item, future in zip(items, futures, strict=True):
                # Dask itself would wait for ever on a cluster that has lost all its workers.
                while not wait([future], timeout=_PATIENCE_SECONDS).done:
                    self._require_workers()
                try:
                    yield future.result()
                except self._death:  # It is not sent again, since others share the cluster.
                    yield task(item)
        finally:
            executor.shutdown(wait=False)

    def _require_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {self._address} has no workers.") from error


def _do(task: Callable[[Item], Outcome], item: Item) -> Outcome:
    # Only a child process can be held to a time limit, and Dask's daemons may not start one.
    multiprocessing.current_process().daemon = False
    return task(item)


@contextmanager
def connected(scheduler: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise InputError("A cluster needs Dask. Install codeoptix-review[dask].") from None
    dask: Any = distributed  # Its annotations are incomplete.
    try:
        client = dask.Client(scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        try:
            yield Cluster(client, scheduler, dask.KilledWorker)
        except CancelledError as error:
            raise InputError(f"The Dask scheduler at {scheduler} was lost.") from error
