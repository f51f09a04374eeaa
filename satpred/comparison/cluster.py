"""The organisation's own Dask cluster as workers. Its machines need the same satpred."""

import itertools
import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

from satpred.comparison.steadiness import steady_fitting
from satpred.comparison.workers import Workers
from satpred.errors import SatpredError
from satpred.i18n import _

CONNECT_SECONDS = 10


def _itself(value: Any) -> Any:
    return value


def _share(client: Any, value: Any) -> Any:
    """As a task's result, which unlike scattered data is made again when its worker is lost."""
    # In a group of its own: Dask holds back a large group's tasks until the workers are idle.
    return client.submit(partial(_itself, value), key=(f"shared-{uuid4().hex}", 0))


def _steadily(task: Callable[..., Any], *arguments: Any) -> Any:
    with steady_fitting():
        return task(*arguments)


class _Pending(Future[Any]):
    """Fetched when asked for. Dask's own executor waits for ever if a fetch loses the scheduler."""

    def __init__(self, remote: Any) -> None:
        super().__init__()
        self._remote = remote

    def result(self, timeout: float | None = None) -> Any:
        try:
            return self._remote.result(timeout)
        except Exception as error:
            if self._remote.status == "error":
                raise
            raise BrokenExecutor from error

    def cancel(self) -> bool:
        self._remote.release()
        return super().cancel()


class _SteadyExecutor(Executor):
    """Runs each task as this machine would, so that the results are the same."""

    def __init__(self, client: Any) -> None:
        self._client, self._priorities = client, itertools.count(0, -1)

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        # In the order given, or no model would be finished and saved until nearly all were.
        options = {"pure": False, "priority": next(self._priorities)}
        return _Pending(self._client.submit(_steadily, task, *arguments, **options))


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise SatpredError(
            _("A cluster needs Dask; install satpred with its “cluster” extra.")
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise SatpredError(
            _("No Dask scheduler answers at “{address}”; check the address.", address=address)
        ) from None
    with silence_logging_cmgr(logging.CRITICAL), client, steady_fitting():
        if not (threads := sum(client.nthreads().values())):
            raise SatpredError(_("The cluster has no workers; start at least one."))
        warnings.filterwarnings("ignore", message="Sending large graph")
        try:
            yield Workers(_SteadyExecutor(client), threads, partial(_share, client))
        except Exception as error:
            if client.status == "running" and not isinstance(error, BrokenExecutor):
                raise
            raise SatpredError(
                _("The cluster at “{address}” was lost; run the command again.", address=address)
            ) from None
