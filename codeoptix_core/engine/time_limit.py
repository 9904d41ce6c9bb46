"""Interrupts work that takes too long."""

import ctypes
import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


class OutOfTime(BaseException):
    """No `except Exception` on its way may take it for a fault of the code that it stopped."""


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise `OutOfTime` inside the block, once it has run for `seconds`."""
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        return _by_signal(seconds)
    return _by_timer(seconds)


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    """Counts processor time, so a busy machine changes nothing, and can stop a regex too."""

    def interrupt(*_: object) -> None:
        raise OutOfTime

    usual = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)


@contextmanager
def _by_timer(seconds: float) -> Iterator[None]:
    """For Windows, and for the threads of Dask and of the dashboard, which get no signals."""
    arguments = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(OutOfTime)
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, arguments)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
