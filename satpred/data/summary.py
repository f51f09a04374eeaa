"""What a cleaned table holds, column by column, and everything that the audit has to say of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.data.audit.groups import find_groups
from satpred.data.cleaning import Cleaned, as_floats, ticked
from satpred.data.coding import outcome_of
from satpred.data.parsing.numbers import is_plain_number
from satpred.data.recipe import Column, Recipe
from satpred.data.schema import Kind
from satpred.data.table import quoted
from satpred.data.target import check_trainable, truth_of, unlabelled_rows
from satpred.errors import SatpredError
from satpred.findings import Finding, Severity
from satpred.i18n import later, nlater

_BINS = 24
_COMMONEST_TEXTS = 10


@dataclass(frozen=True)
class Distribution:
    counts: tuple[int, ...]
    answers: tuple[str, ...] = ()
    edges: tuple[float, ...] = ()
    """In place of answers, the bins of a number or a date (in days since 1970)."""
    extent: tuple[float, float] | None = None
    """The lowest and the highest value."""


def all_findings(cleaned: Cleaned, recipe: Recipe) -> tuple[Finding, ...]:
    """Those of the dataset, without the cost of coding it. Warnings come first."""
    found = [*cleaned.findings, *find_groups(cleaned, recipe).findings, *_blanks(cleaned, recipe)]
    if recipe.target is not None:
        answers = cleaned.frame[recipe.target]
        found += unlabelled_rows(answers)
        try:
            truth = truth_of(answers, recipe.column(recipe.target), outcome_of(recipe))
            check_trainable(recipe, answers, truth)
        except SatpredError as error:
            said = later("{reason}", reason=str(error))
            found.insert(0, Finding("cannot_train", said, recipe.target, Severity.WARNING))
    return tuple(sorted(found, key=lambda finding: finding.severity is Severity.NOTE))


def _blanks(cleaned: Cleaned, recipe: Recipe) -> list[Finding]:
    counts = {
        column.label: int(cleaned.frame[column.name].isna().sum()) for column in recipe.features
    }
    if not (total := sum(counts.values())):
        return []
    said = nlater(
        "{n} cell is blank, in {columns}; its row is kept.",
        "{n} cells are blank, in {columns}; their rows are kept.",
        total,
        columns=quoted(sorted(filter(counts.get, counts), key=lambda name: -counts[name]), 3),
    )
    return [Finding("blanks", said)]


def mean_of(values: pd.Series, column: Column) -> float | None:
    """Of a number, of an ordinal's scores, or of a 0/1 column."""
    if len(column.levels) == 2 and not column.is_numeric and values.dtype == "category":
        if not all(map(is_plain_number, column.levels)):
            return None
        values = values.cat.rename_categories(list(map(float, column.levels))).astype(float)
    if values.dtype.kind != "f" or values.isna().all():
        return None
    return float(values.mean())


def distribution(values: pd.Series, column: Column) -> Distribution:
    if values.dtype == "str":
        commonest = values.value_counts().head(_COMMONEST_TEXTS)
        return Distribution(tuple(commonest.tolist()), tuple(commonest.index))
    if column.kind is Kind.MULTI:
        counts = [int(np.nansum(ticked(values, option))) for option in column.levels]
        return Distribution(tuple(counts), column.levels)
    numbers = as_floats(values)
    numbers = numbers[~np.isnan(numbers)]
    if column.kind is Kind.CATEGORY:
        tally = np.bincount(numbers.astype(int), minlength=len(column.levels))
        return Distribution(tuple(tally.tolist()), column.levels)
    if column.kind is Kind.ORDINAL:
        counts = [int(np.count_nonzero(numbers == score)) for score in column.scores]
        return Distribution(tuple(counts), column.levels)
    if not len(numbers):
        return Distribution(())
    tally, edges = np.histogram(numbers, _bin_edges(numbers))
    extent = (float(numbers.min()), float(numbers.max()))
    return Distribution(tuple(tally.tolist()), (), tuple(edges.tolist()), extent)


def _bin_edges(numbers: Floats) -> Floats:
    low, high = numbers.min(), numbers.max()
    if high - low > 1e9 or np.any(numbers != np.rint(numbers)):
        return np.linspace(low, high, _BINS + 1)
    # Each bin holds as many whole numbers as the next, or the bars would form a false comb.
    step = np.ceil((high - low + 1) / _BINS)
    return np.asarray(low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1))
