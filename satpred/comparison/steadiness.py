"""The conditions under which every fit runs, so that it gives one result wherever it runs."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


def ignore_budget_warnings() -> None:
    """Iteration budgets are deliberate, and the scores show what they cost."""
    warnings.filterwarnings("ignore", category=UserWarning, module="sklearn|satpred.models")
    warnings.filterwarnings("ignore", category=RuntimeWarning)


def trust_inputs() -> None:
    """For this thread. The encoder leaves no blank where a model cannot take one."""
    from sklearn import set_config

    set_config(assume_finite=True, skip_parameter_validation=True)


@contextmanager
def single_threaded() -> Iterator[None]:
    """One thread per fit: folds fill the cores, and sums come out the same on a busy machine."""
    with threadpool_limits(1), warnings.catch_warnings():
        ignore_budget_warnings()
        yield


@contextmanager
def steady_fitting() -> Iterator[None]:
    # Loaded first, since the limit on threads reaches only the libraries that are loaded.
    from sklearn import config_context

    with single_threaded(), config_context(assume_finite=True):
        yield
