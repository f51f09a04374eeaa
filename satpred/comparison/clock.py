"""Ending a fit that has passed the user's time limit."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTimeError(Exception):
    pass


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise in this thread once the time is up, as soon as its current library call returns.

    Few learners take a callback, and signals reach only the main thread, so this uses the
    interpreter's own way to interrupt one.
    """
    if seconds is None:
        yield
        return
    thread, lock, running = ctypes.c_ulong(threading.get_ident()), threading.Lock(), True
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def ring() -> None:
        with lock:
            if running:
                interrupt(thread, ctypes.py_object(OutOfTimeError))

    timer = threading.Timer(seconds, ring)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        with lock:
            running = False
        timer.cancel()
