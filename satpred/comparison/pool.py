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
from multiprocessing.connection import Connection, wait
from pathlib import Path

import satpred

MOST_PROCESSES = 8
WATCH_SECONDS = 0.2
"""Processes start on demand, so the list of those to watch is read again this often."""
_LIBRARIES = "satpred.comparison.pool_libraries"
_ENVIRONMENT = {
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


def _fill(executor: Executor) -> None:
    # The first fit meets the same fault, where there is someone to tell.
    with suppress(OSError, BrokenExecutor):
        for _process in range(size()):
            executor.submit(int)


def start_all() -> None:
    """Ahead of the first fits. Copies of one process must wait here until it has loaded."""
    if executor := running():
        _fill(executor)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    importlib.import_module(_LIBRARIES)


def import_path() -> dict[str, str]:
    """For another process to load this very satpred, which may be a checkout never installed."""
    paths = [str(Path(satpred.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    """`multiprocessing` can only hand on this process's own."""
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)


def _start(method: str) -> ProcessPoolExecutor:
    context = multiprocessing.get_context(method)
    with _environment(_ENVIRONMENT | import_path()):
        if method == "forkserver":
            from multiprocessing import forkserver

            # One process loads the libraries, and the others are copies of it.
            context.set_forkserver_preload([_LIBRARIES])
            forkserver.ensure_running()
        executor = ProcessPoolExecutor(size(), context, _begin)
        if method == "spawn":
            _fill(executor)
    return executor


def _end_together(executor: ProcessPoolExecutor, finished: Connection) -> None:
    """Once one process is lost, or the work is finished. They hold nothing worth waiting for."""
    processes, results = executor._processes, executor._result_queue
    while not wait([finished, *(one.sentinel for one in list(processes.values()))], WATCH_SECONDS):
        pass
    for process in list(processes.values()):
        process.kill()
    # The executor would wait for ever for the rest of a result that one of them was sending.
    results._writer.close()  # type: ignore[attr-defined]


@contextmanager
def fitting_processes(
    method: str = "forkserver" if sys.platform == "linux" else "spawn",
) -> Iterator[None]:
    """Within this, comparisons fit in processes; where the system allows none, in threads."""
    # For this process too: OpenBLAS's idle threads spin, on the cores that the others load on.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        executor = _start(method)
    except OSError, NotImplementedError:
        yield
        return
    finished, working = multiprocessing.Pipe(duplex=False)
    watcher = threading.Thread(target=_end_together, args=(executor, finished), daemon=True)
    watcher.start()
    _running.append(executor)
    try:
        yield
    finally:
        _running.pop()
        working.send(None)
        watcher.join()
        executor.shutdown(cancel_futures=True)
