"""Synthetic coded tables with a known truth, and a comparison of them in memory."""

import numpy as np
from scipy.special import expit

from satpred.comparison.blend import blend
from satpred.comparison.engine import train_models
from satpred.comparison.settings import Settings
from satpred.comparison.workers import local_workers
from satpred.data.schema import Dataset, Field, Kind, Outcome, Task
from satpred.validation.splits import make_plan

FIELDS = (
    *(Field(name, name, name, Kind.NUMBER) for name in ("rises", "falls", "noise")),
    Field("plan", "plan", "plan", Kind.CATEGORY, ("a", "b", "c")),
)


def planted(task, rows=300, seed=0, **facts):
    random = np.random.default_rng(seed)
    matrix = np.column_stack([random.normal(size=(rows, 3)), random.integers(3, size=rows)])
    signal = 2 * matrix[:, 0] - matrix[:, 1] + 1.5 * (matrix[:, 3] == 1) - 0.5
    matrix[random.random(rows) < 0.05, 2] = np.nan
    truth, classes = {
        Task.REGRESSION: (signal + random.normal(size=rows), ()),
        Task.BINARY: (random.random(rows) < expit(signal), ("stays", "leaves")),
        Task.MULTICLASS: (np.digitize(signal + random.normal(size=rows), [-1, 1]), tuple("xyz")),
    }[task]
    outcome = Outcome("y", "y", task, classes, event=int(task is Task.BINARY))
    return Dataset(
        matrix.astype(np.float32), FIELDS, truth.astype(float), outcome, np.arange(rows), **facts
    )


def compared(dataset, plan=None, **choices):
    settings = Settings(**choices)
    plan = plan or make_plan(
        dataset, folds=settings.folds, holdout=settings.holdout, seed=settings.seed
    )
    keys = [key for key in settings.keys if key != "blend"]
    with local_workers() as workers:
        finished = {
            one.record.key: one for one in train_models(dataset, plan, settings, keys, workers)
        }
    if "blend" in settings.keys:
        finished["blend"] = blend(dataset, plan, finished)
    return finished
