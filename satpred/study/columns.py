"""A table's columns in words: what each is, what it is used for, and what was done to it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from satpred.data.recipe import Column, Method, Recipe
from satpred.data.schema import Fill, Kind, Role, Scaling
from satpred.data.summary import Distribution
from satpred.findings import Finding
from satpred.i18n import _, day, later, ngettext, number
from satpred.models.encoding import OUTLIER_FENCE
from satpred.study.record import Data
from satpred.study.table_summary import summary_of

KINDS = {
    Kind.NUMBER: later("Number"),
    Kind.ORDINAL: later("Ordered answers"),
    Kind.CATEGORY: later("Category"),
    Kind.MULTI: later("Several answers"),
    Kind.DATE: later("Date"),
    Kind.TEXT: later("Text"),
}
ROLES = {
    Role.FEATURE: later("Used to predict"),
    Role.TARGET: later("Target"),
    Role.ID: later("ID"),
    Role.EXCLUDED: later("Left out"),
}
FILLS = {
    None: later("As suits each model"),
    Fill.MEDIAN: later("The median"),
    Fill.MEAN: later("The mean"),
    Fill.COMMONEST: later("The commonest value"),
    Fill.ZERO: later("Zero"),
}
SCALINGS = {
    Scaling.STANDARD: later("By mean and standard deviation"),
    Scaling.MIN_MAX: later("From 0 to 1"),
    Scaling.ROBUST: later("By median and quartiles"),
    Scaling.NONE: later("Not at all"),
}
_IN_BRIEF = {
    "all_blank": later("All blank"),
    "constant": later("One value throughout"),
    "timestamp": later("Time of submission"),
    "survey_tool": later("The survey tool's own"),
    "identifier": later("Identifies rows"),
    "free_text": later("Free text"),
    "leak_source": later("Part of the target"),
    "leak_after_outcome": later("Filled after the outcome"),
    "leak_recoded": later("The target in another form"),
    "leak_model_score": later("Another model's score"),
    "leak_average": later("Contains the target"),
    "leak_same_scale": later("Same scale as the target"),
    "leak_included": later("Gives the answer away"),
    "strong_predictor": later("Very strong; check it"),
    "missing_code": later("No answer: {n}"),
    "unreadable_value": later("Unreadable: {n}"),
    "new_category": later("Unknown answer: {n}"),
    "other_option": later("Other options: {n}"),
    "answers_merged": later("Merged: {n}"),
    "doubtful_number": later("Check the number format"),
    "doubtful_date": later("Check the date order"),
}
_SKETCH_BARS = 24


def read_sentence(rows: int, recipe: Recipe) -> str:
    columns = sum(column.derivation is None for column in recipe.columns)
    if columns == 1:
        return ngettext(
            "Read {n} row and only one column; a study needs at least two.",
            "Read {n} rows and only one column; a study needs at least two.",
            rows,
        )
    if rows == 1:
        return _("Read only one row, of {columns} columns.", columns=columns)
    if recipe.target is None:
        return _("Read {rows} rows and {columns} columns.", rows=rows, columns=columns)
    return ngettext(
        "Read {rows} rows and {columns} columns; {n} is used to predict “{target}”.",
        "Read {rows} rows and {columns} columns; {n} are used to predict “{target}”.",
        len(recipe.features),
        rows=rows,
        columns=columns,
        target=recipe.column(recipe.target).label,
    )


def findings_of(data: Data) -> tuple[Finding, ...]:
    return summary_of(data).findings


def blanks_of(data: Data) -> dict[str, int]:
    return summary_of(data).blanks


def bin_names(shape: Distribution, column: Column) -> list[str]:
    if not shape.edges:
        return list(shape.answers)
    # A bin of whole numbers has its edges halfway between them.
    inset = 0.5 * all(edge % 1 == 0.5 for edge in shape.edges)
    return [_span(column, low + inset, high - inset) for low, high in pairwise(shape.edges)]


def _span(column: Column, low: float, high: float) -> str:
    first, last = value_text(column, low), value_text(column, high)
    return first if first == last else _("{low} to {high}", low=first, high=last)


def value_text(column: Column, value: float) -> str:
    if column.kind is Kind.DATE:
        return day(np.datetime64(int(value // 1), "D").item())
    # Four digits are as often a year as an amount, and read well either way without a separator.
    return number(value, ",.0f" if abs(value) >= 10_000 else ".4g" if abs(value) < 1000 else ".0f")


def _examples(shape: Distribution, column: Column) -> str:
    if shape.extent:
        return _span(column, *shape.extent)
    if column.kind is Kind.ORDINAL and shape.answers:
        return _("{low} to {high}", low=shape.answers[0], high=shape.answers[-1])
    commonest = np.argsort(-np.array(shape.counts), kind="stable")[:3]
    shown = [shape.answers[place][:60] for place in commonest]
    return ", ".join(shown + ["…"] * (len(shape.answers) > 3))


def columns_table(data: Data) -> pd.DataFrame:
    columns = data.recipe.columns
    return pd.DataFrame(
        {
            _("Column"): [column.label for column in columns],
            _("Kind"): [str(KINDS[column.kind]) for column in columns],
            _("Role"): [str(ROLES[column.role]) for column in columns],
            _("Blanks"): [blanks_of(data)[column.name] for column in columns],
            _("Values"): list(map(_examples, summary_of(data).sketches, columns, strict=False)),
        }
    )


def sketch_bars(data: Data) -> list[list[float]]:
    """Each column's distribution, scaled to its tallest bar."""
    shapes = zip(summary_of(data).sketches, data.recipe.columns, strict=True)
    bars = (() if column.unfit else _tallest(shape) for shape, column in shapes)
    return [[round(count / max(*counts, 1), 2) for count in counts] for counts in bars]


def _tallest(shape: Distribution) -> Sequence[int]:
    crowded = len(shape.answers) > _SKETCH_BARS
    return sorted(shape.counts, reverse=True)[:_SKETCH_BARS] if crowded else shape.counts


def what_was_done(data: Data, *, briefly: bool = False) -> dict[str, list[str]]:
    """For each column, the findings about it and the user's own choices."""
    said: dict[str, list[str]] = defaultdict(list)
    for finding in findings_of(data):
        message = finding.message
        if briefly and finding.code in _IN_BRIEF:
            message = replace(_IN_BRIEF[finding.code], values=message.values)
        said[finding.column or ""].append(str(message))
    averages = {
        item: column.label
        for column in data.recipe.columns
        if column.derivation and column.derivation.method is Method.MEAN
        for item in column.derivation.sources
    }
    return {
        column.name: [*said[column.name], *_choices(column, averages.get(column.name))]
        for column in data.recipe.columns
    }


def _choices(column: Column, average: str | None) -> Iterable[str]:
    if column.role is Role.EXCLUDED and not column.reason:
        if average and not column.role_chosen:
            yield _("The mean “{scale}” is used in its place.", scale=average)
        else:
            yield _("Left out by your choice.")
    if column.role is Role.FEATURE and column.unfit:
        yield _("Used by your choice.")
    if column.derivation and column.derivation.method is Method.MEAN:
        yield _("The mean of {count} items.", count=len(column.derivation.sources))
    if column.fill is not None:
        yield _("Blanks are filled with: {fill}.", fill=str(FILLS[column.fill]))
    if column.cap_outliers:
        yield _("Outliers are capped.")


def outlier_count(values: pd.Series) -> int:
    """Over all rows; each fold sets its limits from its own training rows."""
    first, third = values.quantile([0.25, 0.75])
    reach = OUTLIER_FENCE * (third - first)
    return int(((values < first - reach) | (values > third + reach)).sum()) if reach > 0 else 0
