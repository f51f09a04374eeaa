"""One model on one training part, from coded rows to a fit that predicts coded rows."""

import pkgutil
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.data.schema import Dataset
from satpred.i18n import later
from satpred.models.catalogue import BASELINE, BLEND, CATALOGUE, Model
from satpred.models.encoding import Encoder, View, learn_encoder
from satpred.models.forms import Form
from satpred.models.lightgbm_loading import NoOpenMPError
from satpred.models.problem import Problem, Tuner

ENCODER_ROWS = 100_000
CELLS_PER_BATCH = 2_000_000
MOST_CELLS = 20_000_000
"""Cuts a model's row budget on very wide tables."""
UNSEEN_CLASS_GAP = 6.0
"""A class that a training part lacks gets a logit this far below the others."""

Learner = Callable[[Problem, Tuner], Form]
_IMPORTING = threading.Lock()
"""Threads that import at once can deadlock."""


@dataclass(frozen=True)
class TargetCoding:
    """How a training part's target looks to learners, and the way back."""

    classes: int
    present: Integers
    centre: float
    spread: float
    lowest: float
    highest: float

    def encode(self, truth: Floats) -> Floats:
        if self.classes:
            return np.searchsorted(self.present, truth).astype(np.float64)
        # Rounding makes a score in other units the very same problem.
        return np.asarray(((truth - self.centre) / self.spread).round(6))

    def decode(self, outputs: Floats) -> Floats:
        outputs = outputs.astype(np.float64, copy=False)
        if not self.classes:
            return (outputs * self.spread + self.centre).clip(self.lowest, self.highest)
        if len(self.present) == self.classes:
            return outputs
        logits = np.repeat(outputs.min(axis=1, keepdims=True) - UNSEEN_CLASS_GAP, self.classes, 1)
        logits[:, self.present] = outputs
        return logits


def _target_coding(truth: Floats, classes: int) -> TargetCoding:
    present = np.unique(truth).astype(np.int64) if classes else np.empty(0, np.int64)
    extent = (truth.mean(), truth.std() or 1.0, truth.min(), truth.max())
    return TargetCoding(classes, present, *map(float, extent))


@dataclass(frozen=True)
class Fit:
    encoder: Encoder
    view: str
    coding: TargetCoding
    form: Form

    def predict(self, matrix: Floats) -> Floats:
        """The score, or uncalibrated logits."""
        if not len(matrix):
            return np.empty((0, self.coding.classes or 1))
        step = max(CELLS_PER_BATCH // matrix.shape[1], 1)
        outputs = [
            self.form.predict(self.encoder.encode(matrix[at : at + step], View(self.view)))
            for at in range(0, len(matrix), step)
        ]
        return self.coding.decode(np.concatenate(outputs))


@dataclass(frozen=True)
class Training:
    """A training part in random order, so that its first rows are a sample of it."""

    dataset: Dataset
    cases: Integers
    encoder: Encoder
    thorough: bool = False
    seed: int = 0
    fixed: dict[str, float] = field(default_factory=dict)

    def problem(self, view: View, most_rows: int) -> tuple[Problem, TargetCoding]:
        cases, dataset = self.cases[:most_rows], self.dataset
        coding = _target_coding(dataset.truth[cases], len(dataset.outcome.classes))
        problem = Problem(
            # Learners draw rows from it.
            inputs=np.ascontiguousarray(self.encoder.encode(dataset.matrix[cases], view)),
            target=coding.encode(dataset.truth[cases]),
            classes=len(coding.present),
            categorical=self.encoder.categorical,
            groups=None if dataset.groups is None else dataset.groups[cases],
            thorough=self.thorough,
            seed=self.seed,
            fixed=self.fixed,
        )
        return problem, coding

    def keeping(self, fields: Integers) -> Self:
        return replace(self, encoder=_encoder(self.dataset, self.cases, fields))


def _encoder(dataset: Dataset, cases: Integers, kept: Integers | None = None) -> Encoder:
    sample = np.asfortranarray(dataset.matrix[cases[:ENCODER_ROWS]])
    return learn_encoder(sample, dataset.fields, dataset.scaling, kept)


def prepare_training(
    dataset: Dataset, cases: Integers, seed: int, thorough: bool = False
) -> Training:
    cases = np.random.default_rng(seed).permutation(cases)
    return Training(dataset, cases, _encoder(dataset, cases), thorough, seed)


def learner_of(model: Model) -> Learner:
    with _IMPORTING:
        learner: Learner = pkgutil.resolve_name(f"satpred.models.learners.{model.learner}")
    return learner


def load_learners() -> None:
    """Ahead of need. A library that cannot load is reported in its model's row."""
    for key in CATALOGUE.keys() - {BLEND}:
        with suppress(ImportError, NoOpenMPError):
            learner_of(CATALOGUE[key])


def fit_model(model: Model, training: Training) -> tuple[Fit, Tuner]:
    budget = model.most_rows
    if model.key != BASELINE:
        width = max(len(training.encoder.sources(model.view)), 1)
        budget = min(budget, MOST_CELLS // width)
        budget *= model.thorough_factor if training.thorough else 1
    problem, coding = training.problem(model.view, budget)
    tuner = Tuner(problem)
    if len(problem) < len(training.cases):
        tuner.notes.append(later("Trained on a sample of {rows} rows a fold.", rows=len(problem)))
    nothing_to_learn = np.ptp(problem.target) == 0 or not problem.inputs.shape[1]
    learner = learner_of(CATALOGUE[BASELINE] if nothing_to_learn else model)
    form = learner(problem, tuner)
    return Fit(training.encoder, model.view.value, coding, form), tuner
