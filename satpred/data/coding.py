"""From cleaned columns to the numbers that models take, for the study's rows and later ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.data.audit.groups import find_groups
from satpred.data.cleaning import Cleaned, absent_columns, as_floats, clean, clean_columns, ticked
from satpred.data.recipe import Column, Recipe
from satpred.data.schema import Dataset, Field, Kind, Outcome, Task
from satpred.data.table import Table
from satpred.data.target import check_several_columns, check_trainable, truth_of, unlabelled_rows
from satpred.errors import SatpredError
from satpred.findings import Finding
from satpred.i18n import _

TICK_LEVELS = ("No", "Yes")
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True, eq=False)
class CodedRows:
    matrix: Floats
    truth: Floats | None
    """None if the table lacks the target or leaves it blank throughout."""
    findings: tuple[Finding, ...] = ()


def outcome_of(recipe: Recipe) -> Outcome:
    if recipe.target is None or recipe.task is None:
        raise SatpredError(_("No target is chosen; pick the column that you want to predict."))
    column = recipe.column(recipe.target)
    if recipe.task is Task.REGRESSION:
        return Outcome(column.name, column.label, recipe.task, low_is_bad=recipe.event != "high")
    classes = recipe.classes
    if recipe.task is Task.BINARY:
        classes = tuple(sorted(classes, key=lambda name: name == recipe.event))
    event = classes.index(recipe.event) if recipe.event in classes else 0
    return Outcome(column.name, column.label, recipe.task, classes, event)


def build_dataset(table: Table, recipe: Recipe) -> Dataset:
    check_several_columns(table)
    outcome = outcome_of(recipe)
    cleaned = clean(table, recipe)
    truth = truth_of(cleaned.frame[outcome.column], recipe.column(outcome.column), outcome)
    check_trainable(recipe, cleaned.frame[outcome.column], truth)
    matrix, fields = code_columns(cleaned, recipe, [column.name for column in recipe.features])
    grouping = find_groups(cleaned, recipe)
    return Dataset(
        matrix=matrix,
        fields=fields,
        truth=truth,
        outcome=outcome,
        rows=cleaned.frame.index.to_numpy(),
        groups=grouping.groups,
        id_column=grouping.id_column,
        period_column=grouping.period_column,
        scales=recipe.scales,
        scaling=recipe.scaling,
        findings=(
            *cleaned.findings,
            *unlabelled_rows(cleaned.frame[outcome.column]),
            *grouping.findings,
        ),
    )


def code_columns(
    cleaned: Cleaned, recipe: Recipe, names: Sequence[str]
) -> tuple[Floats, tuple[Field, ...]]:
    """A float32 matrix and its fields. Text and IDs have no numbers, and give no field."""
    columns = {column.name: column for column in recipe.columns}
    coded = [pair for name in names for pair in _coded(columns[name], cleaned.frame[name])]
    by_field = np.empty((len(coded), len(cleaned.frame)), dtype=np.float32)
    for place, (_field, values) in enumerate(coded):
        by_field[place] = values.clip(-_LARGEST, _LARGEST)
    return np.ascontiguousarray(by_field.T), tuple(field for field, _values in coded)


def code_rows(table: Table, recipe: Recipe) -> CodedRows:
    """Every row of a later table, in order, under the same fields as the study's dataset."""
    names = [column.name for column in recipe.features]
    cleaned = clean_columns(table, recipe, names)
    truth = None
    if recipe.target and not absent_columns(table, recipe, [recipe.target]):
        answers = clean_columns(table, recipe, [recipe.target]).frame[recipe.target]
        if answers.notna().any():
            truth = truth_of(answers, recipe.column(recipe.target), outcome_of(recipe))
    matrix, _fields = code_columns(cleaned, recipe, names)
    return CodedRows(matrix, truth, (*table.findings, *cleaned.findings))


def _coded(column: Column, values: pd.Series) -> Iterator[tuple[Field, Floats]]:
    if values.dtype == "str":
        return
    if column.kind is Kind.MULTI:
        for option in column.levels:
            name, label = f"{column.name}: {option}", f"{column.label}: {option}"
            yield (
                Field(name, column.name, label, Kind.CATEGORY, TICK_LEVELS),
                ticked(values, option),
            )
        return
    field = Field(
        column.name,
        column.name,
        column.label,
        column.kind,
        column.levels,
        column.scores,
        column.fill,
        column.cap_outliers,
    )
    yield field, as_floats(values)
