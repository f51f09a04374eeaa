"""Processes for fits. On a small table, threads spend a third of their time waiting for each other.

Only satpred's own programs start them: `multiprocessing` would run a user's script again in each.
This module loads no large library, so that the processes load theirs while the table is read.
"""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

MOST_PROCESSES = 8
_LIBRARIES = "satpred.comparison.pool_libraries"
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # A file in the working folder must not stand in for a library.
    "PYTHONSAFEPATH": "1",
    # After Stop, the tracker frees the queues' locks, which is no news.
    "PYTHONWARNINGS": "ignore:resource_tracker",
}
_running: list[Executor] = []


def size() -> int:
    from joblib import cpu_count

    return min(int(cpu_count()), MOST_PROCESSES)


def running() -> Executor | None:
    return _running[-1] if _running else None


def start_all() -> None:
    """Ahead of the first fits. Copies of one process must wait here until it has loaded."""
    if executor := running():
        # The first fit meets the same fault, where there is someone to tell.
        with suppress(OSError, BrokenExecutor):
            for _process in range(size()):
                executor.submit(int)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    importlib.import_module(_LIBRARIES)


def _start(method: str) -> ProcessPoolExecutor:
    context = multiprocessing.get_context(method)
    if method == "forkserver":
        from multiprocessing import forkserver

        # One process loads the libraries, and the others are copies of it.
        context.set_forkserver_preload([_LIBRARIES])
        forkserver.ensure_running()
    return ProcessPoolExecutor(size(), context, _begin)


@contextmanager
def fitting_processes(
    method: str = "forkserver" if sys.platform == "linux" else "spawn",
) -> Iterator[None]:
    """Within this, comparisons fit in processes; where the system allows none, in threads."""
    os.environ.update(_ENVIRONMENT)
    try:
        _running.append(_start(method))
    except (OSError, NotImplementedError):
        yield
        return
    try:
        if method == "spawn":
            start_all()
        yield
    finally:
        # They hold nothing that is not on disk or abandoned, and may be deep in a fit.
        for process in multiprocessing.active_children():
            process.kill()
        _running.pop().shutdown(cancel_futures=True)
