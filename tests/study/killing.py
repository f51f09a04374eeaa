"""Run as a module: repeat some work, killing it one step further on each time.

Attempt N starts from a copy of FOLDER/start, and is killed just before it would move or remove its
Nth file or folder. The last attempt is the one that got through.
"""

import itertools
import os
import shutil
import signal
import sys
from dataclasses import replace
from pathlib import Path

from satpred.models.catalogue import CATALOGUE
from satpred.models.fitting import learner_of
from satpred.study import store
from satpred.study.library import delete_study
from tests.studies import QUICK, new_study, trained

RETUNED = replace(QUICK, parameters={"cart": {"depth": 2.0}})
STEPS = ("os.rename", "os.remove", "os.rmdir")


def job(home):
    """A first run, then one with a model set by hand."""
    trained(trained(store.open_study(home / "study")), RETUNED)


def life(home):
    delete_study(store.rename(new_study(home / "study"), "renamed").folder)


def die_at(step):
    steps = itertools.count()

    def hook(event, _arguments):
        if event in STEPS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def main(work, folder):
    sys.dont_write_bytecode = True
    for key in ("linear", "cart"):
        learner_of(CATALOGUE[key])
    for step in itertools.count():
        home = shutil.copytree(folder / "start", folder / f"attempt-{step:03}")
        if (child := os.fork()) == 0:
            die_at(step)
            work(home)
            os._exit(0)
        if (ending := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(ending)


if __name__ == "__main__":
    main({"job": job, "life": life}[sys.argv[1]], Path(sys.argv[2]))
