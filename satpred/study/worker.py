"""The worker process: load the libraries, wait for a study's folder, finish its run, and end."""

import os
import signal
import sys
import threading
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from satpred.comparison.pool import fitting_processes, start_all
from satpred.comparison.workers import ProcessLostError
from satpred.errors import SatpredError
from satpred.i18n import _, speaking
from satpred.models.fitting import load_learners
from satpred.study.insights.saved import explanation_of
from satpred.study.jobs import JOB, Order
from satpred.study.results import open_results
from satpred.study.store import is_study, open_study
from satpred.study.training import complete_run, sole_trainer

NICENESS = 10


def _end_with_server(orders: BinaryIO) -> None:
    """The server holds the other end of this pipe, which closes however the server ends."""
    orders.read()
    os._exit(1)


def _finish(folder: Path) -> None:
    list(complete_run(open_study(folder)))
    if results := open_results(open_study(folder)):
        # Both are kept on disk, so that no page has to wait for them.
        _verdict, _explanation = results.verdict, explanation_of(results)


def work(folder: Path) -> str:
    """Why the job failed, if it did."""
    with ExitStack() as held:
        try:
            if not is_study(folder):
                return ""
            held.enter_context(sole_trainer(folder))
        except SatpredError:
            # Another program is training the study; the job waits on disk until it is done.
            return ""
        try:
            _finish(folder)
            (folder / JOB).unlink(missing_ok=True)
        except ProcessLostError:
            # The job stays on disk, and resumes as when this process is killed.
            return ""
        except SatpredError as error:
            return str(error)
        except Exception:
            # The log may be on the disk that is full.
            with suppress(OSError):
                traceback.print_exc()
            return _("The comparison met an unexpected fault; the server's log has the details.")
    return ""


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Take the pipes to the server from the libraries: they may print, and on Windows they hang
    in loading while a thread waits on standard input."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return orders, answers


def main() -> None:
    # Ctrl-C in the terminal reaches this process too; it ends with the server instead.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, answers = _private_pipes()
    if sys.platform != "win32":
        os.nice(NICENESS)
    with fitting_processes():
        load_learners()
        start_all()
        if line := orders.readline():
            threading.Thread(target=_end_with_server, args=(orders,), daemon=True).start()
            order = msgspec.json.decode(line, type=Order)
            with speaking(order.language):
                answers.write(work(Path(os.fsdecode(order.folder))).encode())
    # All is on disk, and a normal exit would wait for the thread that reads from the server.
    os._exit(0)
