"""Where fit tasks run: on this machine's cores."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Workers:
    executor: Executor
    share: Callable[[Any], Any] = lambda value: value
    """Makes a large argument cheap to hand to many tasks."""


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
            yield Workers(executor)
        finally:
            executor.shutdown(wait=False, cancel_futures=True)
