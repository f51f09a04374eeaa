"""Small synthetic studies on disk, and ways to watch and to hinder them."""

import signal
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from satpred.comparison.settings import Settings
from satpred.data.proposal import propose_recipe
from satpred.data.table import table_from_frame
from satpred.study.leftovers import PARTIAL
from satpred.study.planning import plan_run
from satpred.study.runs import begin_run
from satpred.study.store import create_study
from satpred.study.training import complete_run
from tests.tables import subscribers

QUICK = Settings(models=("linear", "cart", "blend"), folds=2)
ENDLESS = Settings(
    models=("linear", "random_forest"), folds=20, parameters={"random_forest": {"trees": 2000.0}}
)
"""The baseline and the regression finish at once, and the forest outlasts any test."""


def new_study(folder, target="Churn", rows=120, **facts):
    table = table_from_frame(subscribers(rows), "subscribers")
    return create_study(folder, table, propose_recipe(table, target), name=folder.name, **facts)


def begun(study, settings=QUICK):
    return begin_run(study, settings, *plan_run(study.data.table, study.data.recipe, settings))


def trained(study, settings=QUICK):
    list(complete_run(study := begun(study, settings)))
    return study


def contents(folder, pattern="*"):
    files = (path for path in folder.rglob(pattern) if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def fits(folder):
    """When each model was written: a refit changes it, even one with the same outcome."""
    return {path.name: path.stat().st_mtime_ns for path in folder.rglob("*.model")}


def leftovers(folder):
    return list(folder.rglob(f"{PARTIAL}*"))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition, patience=90):
    deadline = time.monotonic() + patience
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.01)
    return found


@contextmanager
def room_for(size):
    """The system refuses to write beyond this size in any file, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        # Python would leave bytecode cut short, in a worker too.
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


def fitting_process(parent_id):
    """One of the processes that fit for this command or worker, once it is there."""

    def candidates():
        family = psutil.Process(parent_id).children(recursive=True)
        return [one for one in family if not one.children() and "tracker" not in str(one.cmdline())]

    eventually(candidates)
    return candidates()[0]
