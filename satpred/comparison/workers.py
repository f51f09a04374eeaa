"""Where fit tasks run: on this machine's cores, or on a cluster."""

import importlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from joblib import cpu_count

from satpred.comparison import pool
from satpred.comparison.steadiness import single_threaded, steady_fitting, trust_inputs
from satpred.data.schema import Dataset
from satpred.errors import SatpredError
from satpred.i18n import _

MOST_COPIED_CELLS = 3_000_000
"""A process gets a copy of the table with each task. Threads share it, and on a table this large
they seldom wait for each other."""


class ProcessLostError(SatpredError):
    pass


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int
    share: Callable[[Any], Any] = lambda value: value
    """Makes a large argument cheap to hand to many tasks."""

    def in_order(
        self, task: Callable[..., Any], items: Iterable[Any], *shared: Any
    ) -> Iterator[tuple[Any, Any]]:
        """Each item with the task's result for it. Only a few are under way at a time."""
        handed = [self.share(value) for value in shared]
        pending: deque[tuple[Any, Future[Any]]] = deque()
        for item in items:
            pending.append((item, self.executor.submit(task, self.share(item), *handed)))
            if len(pending) > self.count:
                earliest, future = pending.popleft()
                yield earliest, future.result()
        for item, future in pending:
            yield item, future.result()


@contextmanager
def local_workers() -> Iterator[Workers]:
    with steady_fitting():
        executor = ThreadPoolExecutor(cpu_count(), initializer=trust_inputs)
        try:
            yield Workers(executor, cpu_count())
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def workers_at(cluster: str | None) -> AbstractContextManager[Workers]:
    """Those of a Dask scheduler's address, or else this machine's."""
    if cluster is None:
        return local_workers()
    from satpred.comparison.cluster import cluster_workers

    return cluster_workers(cluster)


@contextmanager
def fitting_workers(dataset: Dataset, cluster: str | None = None) -> Iterator[Workers]:
    processes = pool.running()
    if cluster is None and processes and dataset.matrix.size <= MOST_COPIED_CELLS:
        # Scoring needs it, and the processes are still loading their own libraries.
        importlib.import_module("scipy.special")
        try:
            with single_threaded():
                yield Workers(processes, pool.size())
        except BrokenExecutor:
            raise ProcessLostError(
                _(
                    "A training process ended early, perhaps for lack of memory; "
                    "run again to go on from the finished models."
                )
            ) from None
    else:
        with workers_at(cluster) as workers:
            yield workers
