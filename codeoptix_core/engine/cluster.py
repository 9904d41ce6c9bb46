"""Workers on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

from codeoptix_core.engine.workers import Item, Outcome, Processes, Submit, Task, Workers
from codeoptix_core.model.errors import InputError

_PATIENCE_SECONDS = 60


class Cluster(Workers):
    def __init__(self, client: Any, address: str, death: type[Exception]) -> None:
        self._client, self._address, self.death = client, address, death
        self._require_workers()
        self.count = sum(client.nthreads().values())

    @contextmanager
    def doing(self, task: Task[Item, Outcome], items: int) -> Iterator[Submit[Item, Outcome]]:
        executor = self._client.get_executor(pure=False)
        try:
            yield partial(executor.submit, task)
        finally:
            executor.shutdown(wait=False)

    def wait_for(self, future: Future[Outcome]) -> Outcome:
        """Dask itself would wait for ever on a cluster that has lost all its workers."""
        while not wait([future], timeout=_PATIENCE_SECONDS).done:
            self._require_workers()
        return future.result()

    def alone(self, task: Task[Item, Outcome], item: Item) -> Outcome | None:
        """What may kill its worker runs on this machine, since others share the cluster."""
        return Processes(1).alone(task, item)

    def _require_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {self._address} has no workers.") from error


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
