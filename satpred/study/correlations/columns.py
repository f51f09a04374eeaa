"""The fields in use and the target as numbers, with the names and answers that users know."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from satpred.arrays import Flags, Floats, thinned
from satpred.data.coding import code_columns, outcome_of
from satpred.data.recipe import Recipe
from satpred.data.scales import short_labels
from satpred.data.schema import Field, Kind, Outcome
from satpred.data.table import Table
from satpred.data.target import truth_of
from satpred.errors import SatpredError
from satpred.i18n import _, day, number
from satpred.stats.correlation import Method
from satpred.study.result_table import distinct_labels
from satpred.study.sampled_rows import Coverage, sampled_rows

# Given levels enough, a category seems to go with anything; the rarest are taken together.
MOST_LEVELS = 30
_FEW_VALUES, _BANDS = 12, 6
_NARROW, _KENDALL_CELLS, _KENDALL_ROWS = 40, 200_000, 200


@dataclass(frozen=True, eq=False)
class Columns:
    """Columns are known by their position here."""

    matrix: Floats
    fields: tuple[Field, ...]
    labels: tuple[str, ...]
    """Distinct, unlike the fields' own."""
    coverage: Coverage
    outcome: Outcome | None
    """Where there is one, the target is the first column."""

    @property
    def is_category(self) -> Flags:
        return np.array([field.is_category for field in self.fields])

    @property
    def features(self) -> range:
        return range(1 if self.outcome else 0, len(self.fields))

    def values(self, position: int) -> Floats:
        return self.matrix[:, position].astype(np.float64)

    def observed(self) -> Floats:
        """The target's score, or 1 for its bad class and 0 for the others."""
        assert self.outcome is not None
        return self.outcome.observed(self.values(0))

    def has_answer(self, position: int, answer: str) -> Floats:
        codes, answers = self.answers(position)
        return np.where(np.isnan(codes), np.nan, codes == answers.index(answer))

    def answers(self, position: int) -> tuple[Floats, tuple[str, ...]]:
        """Each row's group (NaN for a blank) and the groups' names. Numbers fall into bands."""
        field, values = self.fields[position], self.values(position)
        if field.is_category:
            return values, field.answers
        if field.kind is Kind.ORDINAL:
            scores = np.array(field.scores, dtype=self.matrix.dtype)
            return np.where(np.isnan(values), np.nan, np.searchsorted(scores, values)), field.levels
        return _banded(values, field)


def analysed_columns(table: Table, recipe: Recipe, every_row: bool = False) -> Columns:
    names = [column.name for column in recipe.features if column.kind is not Kind.TEXT]
    cleaned, coverage = sampled_rows(table, recipe, every_row)
    matrix, coded = code_columns(cleaned, recipe, [*filter(None, [recipe.target]), *names])
    if len(coded) < 2:
        raise SatpredError(
            _("Correlations need two columns in use; make more of them features on the Data page.")
        )
    outcome = outcome_of(recipe) if recipe.target else None
    fields, matrix = list(coded), matrix.copy()
    if outcome and not outcome.is_score:
        target = recipe.column(outcome.column)
        matrix[:, 0] = truth_of(cleaned.frame[target.name], target, outcome)
        fields[0] = Field(target.name, target.name, target.label, Kind.CATEGORY, outcome.classes)
    for position, field in enumerate(coded):
        if field.is_category and len(field.levels) > MOST_LEVELS and field.name != recipe.target:
            matrix[:, position], fields[position] = _pooled(matrix[:, position], field)
    labels = tuple(distinct_labels(short_labels([field.label for field in fields])))
    return Columns(matrix, tuple(fields), labels, coverage, outcome)


def quick_for(columns: Columns, method: Method) -> Columns:
    """Kendall on a wide table compares every two rows, so it gets a smaller sample."""
    if method is not Method.KENDALL or len(columns.fields) <= _NARROW:
        return columns
    most = max(_KENDALL_CELLS // len(columns.fields), _KENDALL_ROWS)
    rows = thinned(np.arange(len(columns.matrix)), most)
    coverage = replace(columns.coverage, rows=len(rows))
    return replace(columns, matrix=columns.matrix[rows], coverage=coverage)


def _pooled(codes: Floats, field: Field) -> tuple[Floats, Field]:
    answered = ~np.isnan(codes)
    counts = np.bincount(codes[answered].astype(int), minlength=len(field.levels))
    kept = np.sort(np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1])
    new_code = np.full(len(counts), len(kept))
    new_code[kept] = np.arange(len(kept))
    pooled = codes.copy()
    pooled[answered] = new_code[codes[answered].astype(int)]
    levels = (*(field.levels[code] for code in kept), _("All rarer answers"))
    return pooled, replace(field, levels=levels)


def _banded(values: Floats, field: Field) -> tuple[Floats, tuple[str, ...]]:
    """Bands of about equal size, each named by the least and greatest value in it."""
    answered = values[~np.isnan(values)]
    distinct = tops = np.unique(answered)
    if len(distinct) > _FEW_VALUES:
        tops = np.unique(np.quantile(answered, np.linspace(0, 1, _BANDS + 1)[1:], method="lower"))
    bottoms = distinct[np.r_[0, np.searchsorted(distinct, tops[:-1]) + 1][: len(tops)]]
    names = (
        " – ".join(dict.fromkeys(_value_text(float(end), field) for end in ends))
        for ends in zip(bottoms, tops, strict=True)
    )
    return np.where(np.isnan(values), np.nan, np.searchsorted(tops, values)), tuple(names)


def _value_text(value: float, field: Field) -> str:
    if field.kind is Kind.DATE:
        return day(date(1970, 1, 1) + timedelta(days=value))
    # Four digits go ungrouped, as they may be a year.
    return number(value, ",.0f" if abs(value) >= 9_999.5 else ".4g")
