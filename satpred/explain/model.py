"""The model in use, as explanations see it: coded rows in, the one number users follow out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count

from satpred.arrays import Floats, Integers
from satpred.comparison.predictors import Predictor
from satpred.data.schema import Outcome

NEW = -1
"""The fold of a row that no model has seen. A plan's other negative parts count as this too."""
ROWS_PER_PIECE = 8192
WORTH_THREADS = 1500
SORTING_FIELDS, PILOT_ROWS = 32, 500


@dataclass(frozen=True)
class Model:
    predictor: Predictor
    outcome: Outcome
    averaged_folds: int = 0
    """How many fold models a new row's prediction averages; 0 where one model makes it."""

    def predict(self, matrix: Floats, folds: Integers | int = NEW) -> Floats:
        """Each row through the model of its own fold, so that none is judged by one that saw it."""
        folds = np.broadcast_to(np.maximum(folds, NEW), len(matrix))
        predictions = np.empty((len(matrix), len(self.outcome.classes) or 1))
        pieces = [
            piece
            for rows in (np.flatnonzero(folds == fold) for fold in np.unique(folds))
            for piece in np.array_split(rows, -(-len(rows) // ROWS_PER_PIECE))
        ]

        def fill(rows: Integers) -> None:
            fold = int(folds[rows[0]])
            predictions[rows] = self.predictor.predict(matrix[rows], None if fold == NEW else fold)

        with ThreadPoolExecutor(cpu_count()) as threads:
            list((threads.map if len(matrix) > WORTH_THREADS else map)(fill, pieces))
        return predictions

    def predict_many(self, matrix: Floats) -> Floats:
        """New rows, each beside its like: the processor then foresees a tree's branches, which
        saves forests and boosting about a third of their time."""
        if len(matrix) <= ROWS_PER_PIECE:
            return self.predict(matrix)
        order = alike_together(matrix, self.focus(matrix[:PILOT_ROWS]))
        return self.predict(matrix[order])[np.argsort(order)]

    def focus(self, matrix: Floats, folds: Integers | int = NEW) -> Floats:
        """The score, or the probability of the bad class."""
        return self.outcome.focus(self.predict(matrix, folds))


def alike_together(matrix: Floats, first_predicted: Floats) -> Integers:
    """Rows by whether each field is above its mean, led by the fields that predictions follow."""
    values = np.nan_to_num(matrix)
    above = values > values.mean(axis=0, dtype=np.float64)
    pull = (first_predicted - first_predicted.mean()) @ above[: len(first_predicted)]
    leading = np.argsort(-np.abs(pull), kind="stable")[:SORTING_FIELDS]
    return np.lexsort(np.packbits(above[:, leading], axis=1).T[::-1])


def evenly_spread(cases: Integers, values: Floats, most: int) -> Integers:
    """Cases at even steps through the order of `values`, so that few stand well for all."""
    if len(cases) <= most:
        return cases
    steps = ((np.arange(most) + 0.5) * len(cases) / most).astype(int)
    return np.asarray(cases[np.argsort(values[cases], kind="stable")[steps]])
