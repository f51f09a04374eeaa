"""Scores of a table of predictions.

Each comes with every row's influence on it, from which its interval and its paired tests follow.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.data.schema import Outcome
from satpred.errors import SatpredError
from satpred.i18n import Message, _, later, number, rounded

SMALLEST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class Estimate:
    value: float
    influence: Floats


def decide(predictions: Floats, threshold: float = 0.5) -> Integers:
    """The predicted class. For yes/no, the event from the threshold up."""
    if predictions.shape[1] == 2:
        return (predictions[:, 1] >= threshold).astype(np.int64)
    return np.asarray(predictions.argmax(axis=1))


@dataclass(frozen=True)
class Scored:
    """Truth beside predictions made without it."""

    truth: Floats
    predictions: Floats
    threshold: float = 0.5

    @cached_property
    def errors(self) -> Floats:
        return self.truth - self.predictions[:, 0]

    @cached_property
    def decided(self) -> Integers:
        return decide(self.predictions, self.threshold)

    @cached_property
    def present(self) -> list[int]:
        return [int(k) for k in np.flatnonzero(np.bincount(self.truth.astype(np.int64)))]

    @property
    def reported(self) -> list[int]:
        """Yes/no is judged on the event; several classes on each one, equally weighted."""
        return [1] if self.predictions.shape[1] == 2 else self.present


def _mean(values: Floats | Flags) -> Estimate:
    mean = float(values.mean(dtype=np.float64))
    return Estimate(mean, values - np.float64(mean))


def _ratio(above: Floats | Flags, below: Floats | Flags) -> Estimate:
    size = float(below.mean())
    if size == 0:
        return Estimate(0.0, np.zeros(len(below)))
    ratio = float(above.mean()) / size
    return Estimate(ratio, (above - np.float64(ratio) * below) / size)


def _average(estimates: Iterable[Estimate]) -> Estimate:
    each = list(estimates)
    return Estimate(
        float(np.mean([one.value for one in each])),
        np.mean([one.influence for one in each], axis=0),
    )


def _mse(scored: Scored) -> Estimate:
    columns = scored.predictions.shape[1]
    if columns == 1:
        return _mean(scored.errors**2)
    if columns == 2:
        return _mean((scored.truth - scored.predictions[:, 1]) ** 2)
    actual = scored.truth[:, None] == np.arange(columns)
    return _mean(((actual - scored.predictions) ** 2).sum(axis=1))


def _rmse(scored: Scored) -> Estimate:
    squared = _mse(scored)
    root = squared.value**0.5
    return Estimate(root, squared.influence / (2 * root or 1))


def _r2(scored: Scored) -> Estimate:
    if np.ptp(scored.truth) == 0:
        return Estimate(0.0, np.zeros(len(scored.truth)))
    left = _ratio(scored.errors**2, (scored.truth - scored.truth.mean()) ** 2)
    return Estimate(1 - left.value, -left.influence)


def probability_of_truth(truth: Floats | Integers, predictions: Floats) -> Floats:
    given = predictions[np.arange(len(truth)), truth.astype(np.int64)]
    return np.asarray(np.maximum(given, SMALLEST_PROBABILITY))


def _share_of_hits(scored: Scored, k: int, of_actual: float) -> Estimate:
    """Hits over the actual cases (recall), the flagged ones (precision), or both by half (F1)."""
    actual, flagged = scored.truth == k, scored.decided == k
    return _ratio(actual & flagged, of_actual * actual + (1 - of_actual) * flagged)


def _hits(of_actual: float) -> Callable[[Scored], Estimate]:
    return lambda scored: _average(_share_of_hits(scored, k, of_actual) for k in scored.reported)


def _auc(actual: Flags, probability: Floats) -> Estimate:
    """DeLong's placements: the share of the other class that each row is ranked rightly against."""
    rate = float(actual.mean())
    if rate in (0, 1):
        return Estimate(0.5, np.zeros(len(actual)))
    level = np.unique(probability, return_inverse=True)[1]
    events, others = np.bincount(level, actual), np.bincount(level, ~actual)
    others_below = (others.cumsum() - others / 2) / others.sum()
    events_above = 1 - (events.cumsum() - events / 2) / events.sum()
    auc = float(events @ others_below / events.sum())
    influence = np.where(
        actual, (others_below[level] - auc) / rate, (events_above[level] - auc) / (1 - rate)
    )
    return Estimate(auc, influence)


@dataclass(frozen=True)
class Metric:
    key: str
    name: Message
    estimate: Callable[[Scored], Estimate]
    higher_is_better: bool = True
    lowest: float = 0.0
    highest: float = 1.0

    def text(self, value: float) -> str:
        """A loss has the target's units, so a tiny one keeps its digits."""
        return number(value, ",.3f") if self.higher_is_better else rounded(value)


def _loss(key: str, name: Message, estimate: Callable[[Scored], Estimate]) -> Metric:
    return Metric(key, name, estimate, higher_is_better=False, highest=np.inf)


_SCORE_METRICS = (
    _loss("mse", later("MSE"), _mse),
    _loss("rmse", later("RMSE"), _rmse),
    _loss("mae", later("MAE"), lambda s: _mean(np.abs(s.errors))),
    Metric("r2", later("R²"), _r2, lowest=-np.inf),
)
_CLASS_METRICS = (
    _loss(
        "log_loss",
        later("Log loss"),
        lambda s: _mean(-np.log(probability_of_truth(s.truth, s.predictions))),
    ),
    Metric("accuracy", later("Accuracy"), lambda s: _mean(s.decided == s.truth)),
    Metric(
        "auc",
        later("AUC"),
        lambda s: _average(_auc(s.truth == k, s.predictions[:, k]) for k in s.reported),
    ),
    _loss("mse", later("MSE (Brier score)"), _mse),
    Metric(
        "balanced_accuracy",
        later("Balanced accuracy"),
        lambda s: _average(_share_of_hits(s, k, 1.0) for k in s.present),
    ),
    Metric("precision", later("Precision"), _hits(0.0)),
    Metric("recall", later("Recall"), _hits(1.0)),
    Metric("f1", later("F1"), _hits(0.5)),
)


def metrics_for(outcome: Outcome) -> dict[str, Metric]:
    """The metrics that fit the task. The first is the one that chooses a model by default."""
    return {one.key: one for one in (_SCORE_METRICS if outcome.is_score else _CLASS_METRICS)}


def find_metric(outcome: Outcome, key: str | None = None) -> Metric:
    metrics = metrics_for(outcome)
    if key is None:
        return next(iter(metrics.values()))
    if key not in metrics:
        raise SatpredError(
            _(
                "The metric “{key}” does not fit this target; use one of {keys}.",
                key=key,
                keys=", ".join(metrics),
            )
        )
    return metrics[key]


def accuracy_metric(outcome: Outcome) -> Metric:
    """What stands for accuracy in charts: R² for a score."""
    return find_metric(outcome, "r2" if outcome.is_score else "accuracy")
