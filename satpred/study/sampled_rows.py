"""Cleaned rows for a page that must answer at once: all of them, or a sample that says so."""

from dataclasses import dataclass, replace

import numpy as np

from satpred.arrays import thinned
from satpred.data.cleaning import Cleaned, clean
from satpred.data.recipe import Recipe
from satpred.data.table import Table
from satpred.i18n import _

_QUICK_CELLS, _FEWEST_ROWS, _MOST_ROWS = 750_000, 1_000, 50_000


@dataclass(frozen=True)
class Coverage:
    rows: int
    total: int

    @property
    def is_sample(self) -> bool:
        return self.rows < self.total

    @property
    def note(self) -> str:
        """Empty where every row is used."""
        said = _("From a random sample of {rows} of the {total} rows.", **vars(self))
        return said if self.is_sample else ""


def quick_rows(recipe: Recipe) -> int:
    """How many rows of this width are cleaned and analysed in a fraction of a second."""
    return int(np.clip(_QUICK_CELLS // len(recipe.columns), _FEWEST_ROWS, _MOST_ROWS))


def sampled_rows(table: Table, recipe: Recipe, every_row: bool) -> tuple[Cleaned, Coverage]:
    limit = len(table) if every_row else quick_rows(recipe)
    if len(table) > limit and not (recipe.filters or recipe.drop_repeats):
        sample = table.take(thinned(np.arange(len(table)), limit))
        return clean(sample, recipe), Coverage(limit, len(table))
    # Filters and repeats are judged on the whole table, or a narrow filter would leave few rows.
    cleaned = clean(table, recipe)
    total = len(cleaned.frame)
    frame = cleaned.frame.iloc[thinned(np.arange(total), limit)] if total > limit else cleaned.frame
    return replace(cleaned, frame=frame), Coverage(len(frame), total)
