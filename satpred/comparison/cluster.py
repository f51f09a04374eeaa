"""The organisation's own Dask cluster as workers. Its machines need the same satpred."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from satpred.comparison.steadiness import steady_fitting
from satpred.comparison.workers import Workers
from satpred.errors import SatpredError
from satpred.i18n import _

CONNECT_SECONDS = 10


def _itself(value: Any) -> Any:
    return value


def _steadily(task: Callable[..., Any], *arguments: Any) -> Any:
    with steady_fitting():
        return task(*arguments)


class _SteadyExecutor(Executor):
    """Runs each task as this machine would, so that the results are the same."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return self._executor.submit(_steadily, task, *arguments)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise SatpredError(
            _("A cluster needs Dask; install satpred with its “cluster” extra.")
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise SatpredError(
            _("No Dask scheduler answers at “{address}”; check the address.", address=address)
        ) from None
    with client, steady_fitting():
        if not (threads := sum(client.nthreads().values())):
            raise SatpredError(_("The cluster has no workers; start at least one."))
        warnings.filterwarnings("ignore", message="Sending large graph")
        yield Workers(
            _SteadyExecutor(client.get_executor(pure=False)),
            threads,
            # A task's result, unlike scattered data, is made again when its worker is lost.
            lambda value: client.submit(partial(_itself, value), pure=False),
        )
