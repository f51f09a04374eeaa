"""What fewer fields cost: one model, refitted on the best 1, 2, 3, 5... fields of each fold."""

from dataclasses import dataclass, replace

import numpy as np

from satpred.comparison.records import Scores
from satpred.comparison.settings import Settings
from satpred.comparison.tasks import assemble, fit_fold, prepare_folds
from satpred.comparison.workers import Workers
from satpred.data.schema import Dataset
from satpred.models.selection import Selection, rank_fields
from satpred.validation.splits import Plan

COUNTS = (1, 2, 3, 5, 10, 20, 50, 200)


@dataclass(frozen=True)
class FieldCost:
    model: str
    scores: dict[int, Scores]
    """By the number of fields kept."""
    kept_in: dict[str, float]
    """The share of folds that kept each field, at the chosen number."""


def field_cost(
    dataset: Dataset, plan: Plan, settings: Settings, method: Selection, key: str, workers: Workers
) -> FieldCost:
    folds = prepare_folds(dataset, plan, replace(settings, selection=None))
    rankings = [rank_fields(fold.training, method) for fold in folds]
    total, fixed = len(dataset.fields), settings.parameters.get(key, {})
    scores = {}
    for count in sorted({min(count, total) for count in (*COUNTS, settings.keep_fields, total)}):
        narrowed = (
            replace(fold, training=fold.training.keeping(ranking[:count]))
            for fold, ranking in zip(folds, rankings, strict=True)
        )
        futures = [
            workers.executor.submit(fit_fold, key, workers.share(f), fixed) for f in narrowed
        ]
        fits = [future.result() for future in futures]
        scores[count] = assemble(key, dataset, plan, fits).record.scores
    kept = np.bincount(np.concatenate([ranking[: settings.keep_fields] for ranking in rankings]))
    commonest_first = np.argsort(-kept, kind="stable")
    kept_in = {
        dataset.fields[at].name: float(kept[at] / len(folds)) for at in commonest_first if kept[at]
    }
    return FieldCost(key, scores, kept_in)
