"""What a comparison says of each model."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from satpred.arrays import Floats, Integers
from satpred.comparison.predictors import Trained
from satpred.data.schema import Dataset
from satpred.i18n import Message
from satpred.models.problem import Curve
from satpred.validation.metrics import Scored, metrics_for
from satpred.validation.splits import Plan
from satpred.validation.uncertainty import Score, conformal_margin, score


class Status(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True)
class Scores:
    cv: dict[str, Score] = field(default_factory=dict)
    holdout: dict[str, Score] = field(default_factory=dict)
    margin: float | None = None
    """For a score: half the width of the 90% interval."""


@dataclass(frozen=True)
class ModelRecord:
    key: str
    status: Status
    scores: Scores = Scores()
    seconds: float = 0.0
    """Processor time to tune and fit, over all folds; for the blend, that of its members."""
    notes: tuple[Message, ...] = ()
    """What was approximated, or why there is no result."""
    settings: tuple[dict[str, float], ...] = ()
    """As each fold chose them."""
    curves: tuple[Curve, ...] = ()
    weights: dict[str, float] = field(default_factory=dict)
    fold_weights: tuple[dict[str, float], ...] = ()


@dataclass(frozen=True)
class Finished:
    record: ModelRecord
    predictions: Floats | None = None
    """float32, a row per case, from models that never saw it; NaN for a forward plan's past."""
    trained: Trained | None = None


def scored_part(dataset: Dataset, predictions: Floats, cases: Integers) -> Scored:
    return Scored(dataset.truth[cases], predictions.take(cases, axis=0).astype(np.float64))


def score_predictions(dataset: Dataset, plan: Plan, predictions: Floats) -> Scores:
    def every_metric(cases: Integers) -> dict[str, Score]:
        if not len(cases):
            return {}
        scored = scored_part(dataset, predictions, cases)
        groups = None if plan.groups is None else plan.groups[cases]
        return {
            key: score(one, scored, groups) for key, one in metrics_for(dataset.outcome).items()
        }

    margin = None
    if dataset.outcome.is_score:
        margin = conformal_margin(scored_part(dataset, predictions, plan.scored).errors)
    return Scores(every_metric(plan.scored), every_metric(plan.holdout), margin)
