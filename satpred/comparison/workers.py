"""Where fit tasks run: on this machine's cores, or on a cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits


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
def steady_fitting() -> Iterator[None]:
    """One thread per fit: folds fill the cores, and sums come out the same on a busy machine."""
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning

    with threadpool_limits(1), warnings.catch_warnings(), config_context(assume_finite=True):
        # Iteration budgets are deliberate, and the scores show what they cost.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", category=RuntimeWarning)
        warnings.filterwarnings("ignore", message="The number of unique classes")
        yield


def _trust_inputs() -> None:
    from sklearn import set_config

    set_config(assume_finite=True, skip_parameter_validation=True)


@contextmanager
def local_workers() -> Iterator[Workers]:
    with steady_fitting():
        executor = ThreadPoolExecutor(cpu_count(), initializer=_trust_inputs)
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
