"""Workers on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from codeoptix_core.engine.workers import Item, Outcome, Submit, Task, Workers
from codeoptix_core.model.errors import InputError

_PATIENCE_SECONDS = 20


class Cluster(Workers):
    def __init__(self, client: Any, death: type[Exception]) -> None:
        self._client = client
        self.death = death
        self.count = sum(client.nthreads().values())

    @contextmanager
    def doing(self, task: Task[Item, Outcome], items: int) -> Iterator[Submit[Item, Outcome]]:
        executor = self._client.get_executor(pure=False)
        try:
            yield partial(executor.submit, task)
        finally:
            executor.shutdown(wait=False)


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
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {scheduler} has no workers.") from error
        try:
            yield Cluster(client, dask.KilledWorker)
        except CancelledError as error:
            raise InputError(f"The Dask scheduler at {scheduler} was lost.") from error
