"""A table's rating items and scales, with their answers as numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.data.flipping import oriented
from satpred.data.parsing.bands import band_scores
from satpred.data.parsing.ratings import numbered_scores
from satpred.data.recipe import Column, Recipe
from satpred.data.scales import grid_row
from satpred.data.schema import Kind, Role, Scale
from satpred.data.table import Table
from satpred.i18n import _, later
from satpred.study.sampled_rows import Coverage, sampled_rows

_USUAL_TOPS = (3, 5, 7, 11)
_FEWEST_UNGROUPED = 3


@dataclass(frozen=True, eq=False)
class Questionnaire:
    recipe: Recipe
    frame: pd.DataFrame
    coverage: Coverage

    def answers(self, names: Iterable[str]) -> Floats:
        """As given, a column per name."""
        return np.asarray(self.frame[list(names)], dtype=np.float64)

    def items(self, scale: Scale) -> Floats:
        """With the flipped items turned round."""
        if not scale.flipped:
            return self.answers(scale.items)
        sources = [(self.recipe.column(item), self.frame[item]) for item in scale.items]
        return np.asarray(oriented(sources, scale.flipped), dtype=np.float64)

    def score(self, scale: Scale) -> Floats:
        return np.asarray(pd.DataFrame(self.items(scale)).mean(axis=1))

    def label(self, name: str, scale: Scale | None = None) -> str:
        """An item's own words, after its code if it has one; marked if `scale` flips it."""
        column = self.recipe.column(name)
        words = grid_row(name) if column.label == name else f"{name} {column.label}"
        words = words.removesuffix(f" ({name})")
        return _("{item} (flipped)", item=words) if scale and name in scale.flipped else words

    def distinct_labels(self, scale: Scale) -> list[str]:
        """Where two grids share a row's words, the whole header tells them apart."""
        labels = [self.label(item, scale) for item in scale.items]
        uses = Counter(labels)
        return [
            label if uses[label] == 1 else item
            for item, label in zip(scale.items, labels, strict=True)
        ]


def questionnaire_of(table: Table, recipe: Recipe, every_row: bool = True) -> Questionnaire:
    cleaned, coverage = sampled_rows(table, recipe, every_row)
    return Questionnaire(recipe, cleaned.frame, coverage)


def has_questionnaire(recipe: Recipe) -> bool:
    return bool(analysed_sets(recipe))


def analysed_sets(recipe: Recipe) -> tuple[Scale, ...]:
    """The scales or, in a survey without any, its largest set of ratings of one range."""
    if recipe.scales:
        return recipe.scales
    return tuple(s for s in ungrouped_sets(recipe)[:1] if len(s.items) >= _FEWEST_UNGROUPED)


def ungrouped_sets(recipe: Recipe) -> tuple[Scale, ...]:
    """Ratings in use that belong to no scale, by their range; the largest set first."""
    grouped = {item for scale in recipe.scales for item in scale.items}
    by_top: dict[float, list[Column]] = defaultdict(list)
    for column in recipe.columns:
        in_use = column.role in (Role.FEATURE, Role.TARGET) or column.leak is not None
        if in_use and column.name not in grouped and _is_rating(column):
            # In a small survey nobody may have given an item its top mark.
            top = column.scores[-1]
            by_top[next((usual for usual in _USUAL_TOPS if usual >= top), top)].append(column)
    name = later("Other ratings up to {top}") if grouped else later("All ratings up to {top}")
    return tuple(
        Scale(
            name.filled(top=max(column.scores[-1] for column in columns)),
            tuple(column.name for column in columns),
        )
        for columns in sorted(by_top.values(), key=len, reverse=True)
    )


def _is_rating(column: Column) -> bool:
    """Bands of age or pay are ordered too, and rate nothing."""
    if column.kind is not Kind.ORDINAL or column.derivation or not column.scores:
        return False
    numbered = any(level.lstrip("-").isdigit() for level in column.levels)
    return bool(numbered or numbered_scores(column.levels) or not band_scores(column.levels))
