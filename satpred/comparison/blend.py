"""A greedy weighted mix of the finished models, scored on rows that did not choose its weights."""

from collections.abc import Mapping

import numpy as np

from satpred.arrays import Floats, Integers, thinned
from satpred.comparison.records import Finished, ModelRecord, Status, score_predictions
from satpred.data.schema import Dataset
from satpred.i18n import later
from satpred.models.catalogue import BASELINE, BLEND
from satpred.validation.metrics import probability_of_truth
from satpred.validation.splits import Plan

PICKS = 12
MOST_ROWS = 40_000
SMALLEST_WEIGHT = 0.06
"""A member below this adds to every prediction's cost and to no score."""


def _greedy_weights(evidence: Floats, is_score: bool) -> Floats:
    """Caruana's selection with replacement.

    `evidence` has a row per model: its errors, or the probability it gave the true class.
    """
    total, counts = np.zeros(evidence.shape[1], evidence.dtype), np.zeros(len(evidence))
    for _pick in range(PICKS):
        tried = evidence + total
        losses = np.square(tried) if is_score else -np.log(tried)
        best = int(losses.mean(axis=1).argmin())
        total, counts[best] = tried[best], counts[best] + 1
    return counts / PICKS


def _named(keys: list[str], weights: Floats) -> dict[str, float]:
    kept = np.where(weights >= min(SMALLEST_WEIGHT, float(weights.max())), weights, 0)
    heaviest_first = np.argsort(-kept, kind="stable")
    return {keys[at]: float(kept[at] / kept.sum()) for at in heaviest_first if kept[at]}


def blend(dataset: Dataset, plan: Plan, finished: Mapping[str, Finished]) -> Finished:
    given = {key: one.predictions for key, one in finished.items() if one.predictions is not None}
    if len(given.keys() - {BASELINE}) < 2:
        reason = later("A blend needs at least two finished models.")
        return Finished(ModelRecord(BLEND, Status.SKIPPED, notes=(reason,)))

    cases, is_score = thinned(plan.scored, MOST_ROWS), dataset.outcome.is_score
    truth = dataset.truth[cases]
    evidence = np.array(
        [
            (each[cases, 0] - truth) / (truth.std() or 1)
            if is_score
            else probability_of_truth(truth, each[cases])
            for each in given.values()
        ],
        np.float32,
    )
    by_fold = [
        _greedy_weights(evidence[:, plan.part[cases] != fold], is_score)
        for fold in range(plan.folds)
    ]
    fold_weights = tuple(_named(list(given), each) for each in by_fold)
    weights = _named(list(given), np.mean(by_fold, axis=0))

    def mixed(shares: dict[str, float], rows: Integers) -> Floats:
        return np.asarray(sum(share * given[key][rows] for key, share in shares.items()))

    predictions = np.full_like(given[next(iter(given))], np.nan)
    predictions[plan.outside] = mixed(weights, plan.outside)
    for fold, shares in enumerate(fold_weights):
        rows = np.flatnonzero(plan.part == fold)
        predictions[rows] = mixed(shares, rows)
    record = ModelRecord(
        BLEND,
        Status.OK,
        score_predictions(dataset, plan, predictions),
        seconds=sum(finished[key].record.seconds for key in weights),
        weights=weights,
        fold_weights=fold_weights,
    )
    return Finished(record, predictions)
