"""The worker process: load the libraries, wait for a study's folder, finish its run, and end."""

import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from satpred.errors import SatpredError
from satpred.i18n import _, speaking
from satpred.models.catalogue import BLEND, CATALOGUE
from satpred.models.fitting import learner_of
from satpred.study.files import read_json, write_json
from satpred.study.insights.saved import explanation_of
from satpred.study.jobs import JOB, Job
from satpred.study.results import open_results
from satpred.study.store import open_study
from satpred.study.training import complete_run, sole_trainer

NICENESS = 5


def _end_with_server() -> None:
    """The server holds the other end of standard input, which closes however the server ends."""
    sys.stdin.buffer.read()
    os._exit(1)


def _finish(folder: Path) -> None:
    list(complete_run(open_study(folder)))
    if results := open_results(open_study(folder)):
        explanation_of(results)


def work(folder: Path) -> None:
    with sole_trainer(folder):
        job = read_json(folder / JOB, Job)
        with speaking(job.language):
            try:
                _finish(folder)
            except SatpredError as error:
                write_json(folder / JOB, replace(job, error=str(error)))
            except Exception:
                traceback.print_exc()
                unexpected = _(
                    "The comparison met an unexpected fault; the server's log has the details."
                )
                write_json(folder / JOB, replace(job, error=unexpected))
            else:
                (folder / JOB).unlink()


def main() -> None:
    # Ctrl-C in the terminal reaches this process too; it ends with the server instead.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(NICENESS)
    for key in CATALOGUE.keys() - {BLEND}:
        # A library that cannot load is reported in its model's row.
        with suppress(ImportError, OSError):
            learner_of(CATALOGUE[key])
    if line := sys.stdin.buffer.readline():
        threading.Thread(target=_end_with_server, daemon=True).start()
        with suppress(SatpredError):
            work(Path(os.fsdecode(bytes.fromhex(line.decode()))))
    # A fit that passed the time limit may still occupy a thread, and is not waited for.
    os._exit(0)


if __name__ == "__main__":
    main()
