"""A sample of rows that have a target, and the measures that the leak checks take on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from satpred.arrays import Floats, Integers
from satpred.data.coding import outcome_of
from satpred.data.recipe import Column, Recipe
from satpred.data.schema import Task

FEW_VALUES = 60


@dataclass(frozen=True, eq=False)
class Evidence:
    recipe: Recipe
    truth: Floats
    """The score, or the position of the class."""
    values: dict[str, Floats]
    """Every other column as numbers; NaN is a blank."""

    @cached_property
    def target(self) -> Column:
        return self.recipe.column(self.recipe.target or "")

    @property
    def is_score(self) -> bool:
        return self.recipe.task is Task.REGRESSION

    @cached_property
    def classes(self) -> Integers:
        """The target's distinct values, numbered from the lowest."""
        return np.unique(self.truth, return_inverse=True)[1]

    @cached_property
    def is_event(self) -> Floats:
        """The score; for classes, 1 for the bad one."""
        if self.is_score:
            return self.truth
        return np.where(self.truth == outcome_of(self.recipe).event, 1.0, 0.0)


def numbered(values: Floats) -> Integers:
    """Each distinct value's rank; blanks come last, as a value of their own."""
    return np.unique(values, return_inverse=True)[1]


def cross_counts(first: Integers, second: Integers) -> Integers:
    width = int(second.max()) + 1
    cells = np.bincount(first * width + second, minlength=(int(first.max()) + 1) * width)
    return cells.reshape(-1, width)


def unexplained(counts: Integers) -> float:
    """The errors left in guessing the column of a cross table from its row, as a share of those
    made without it. A row seen once explains nothing, or any ID would explain everything."""
    total = counts.sum()
    blind = total - counts.sum(axis=0).max()
    recurring = counts[counts.sum(axis=1) > 1]
    right = recurring.max(axis=1, initial=0).sum()
    return float((total - right) / blind) if blind else 1.0


def correlation(first: Floats, second: Floats) -> float:
    """Pearson's, over the rows that have both; 0 where it is undefined."""
    both = ~np.isnan(first) & ~np.isnan(second)
    if both.sum() < 3:
        return 0.0
    x, y = first[both] - first[both].mean(), second[both] - second[both].mean()
    spread = float(np.linalg.norm(x) * np.linalg.norm(y))
    return float(x @ y) / spread if spread else 0.0


def strength(values: Floats, evidence: Evidence) -> float:
    """From 0 to 1: the correlation with a score, or 2·AUC − 1 for the bad class."""
    if evidence.is_score:
        return abs(correlation(values, evidence.truth))
    known = ~np.isnan(values)
    event = evidence.is_event[known] == 1
    if event.all() or not event.any():
        return 0.0
    ranks = pd.Series(values[known]).rank().to_numpy()
    auc = (ranks[event].mean() - (event.sum() + 1) / 2) / (~event).sum()
    return abs(2 * float(auc) - 1)
