"""The process that runs one job: it is started with `-m`, and reads the job's id from stdin."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from codeoptix_core.engine import Progress, evaluate
from codeoptix_core.jobs.work import Work
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import Store, StoreError, jobs, open_store
from codeoptix_core.store.jobs import JobState
from codeoptix_core.store.packing import unpack

_REPORT_EVERY_SECONDS = 0.5
_unwanted = threading.Event()


def run(store: Store, job_id: int) -> None:
    try:
        with _reporting(store, job_id) as progress:
            work: Work = unpack(Work, jobs.work_of(store, job_id))
            submission_ids, faults = work.do(store, progress, job_id)
        jobs.finish(store, job_id, submission_ids, "\n".join(faults))
    except StoreError as error:
        jobs.abandon(store, job_id, JobState.INTERRUPTED, str(error))
    except InputError as error:
        jobs.abandon(store, job_id, JobState.FAILED, str(error))
    except Exception as error:
        # The exception's own text may quote a secret, so only its type and place are kept.
        traceback.print_tb(error.__traceback__)
        message = f"CodeOptiX Review met a fault of its own ({type(error).__name__})."
        jobs.abandon(store, job_id, JobState.FAILED, message)


@contextmanager
def _reporting(store: Store, job_id: int) -> Iterator[Progress]:
    """Write the latest progress at a steady rate, which also shows that the job is alive."""
    latest = (0, 0)
    finished = threading.Event()

    def progress(done: int, total: int) -> None:
        nonlocal latest
        latest = done, total

    def report_until_finished() -> None:
        while not finished.wait(_REPORT_EVERY_SECONDS):
            with suppress(StoreError):  # If it lasts, the work itself will meet it.
                if not jobs.report(store, job_id, *latest) and not finished.is_set():
                    _unwanted.set()

    threading.Thread(target=report_until_finished, daemon=True).start()
    try:
        yield progress
    finally:
        finished.set()


def _stop_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    _unwanted.set()


def _exit_when_unwanted(store: Store, job_id: int) -> None:
    """Exit outright: an exception thrown into the work could leave the store locked."""
    _unwanted.wait()
    with suppress(StoreError):  # The job's silence will say the same.
        jobs.abandon(store, job_id, JobState.INTERRUPTED, "It was stopped before it finished.")
    os._exit(0)


def _warm_up() -> None:
    """Load what nearly every job needs, once for all the processes that this one forks."""
    code = SourceFile("app.py", "def add(a, b):\n    return a + b\n")
    evaluate(Submission("warm-up", (code,), requirements=("Add `add` to `app.py`.",)))


def main() -> None:
    # Until there is a job, Ctrl+C has nothing to tidy.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        store = open_store()
        _warm_up()
        if job_id := int(os.read(sys.stdin.fileno(), 32) or 0):
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, lambda *_: _unwanted.set())
            threading.Thread(target=_stop_with_the_server, daemon=True).start()
            threading.Thread(target=_exit_when_unwanted, args=(store, job_id), daemon=True).start()
            run(store, job_id)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
