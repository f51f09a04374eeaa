"""Running the audit for a recipe's target, and giving each column the role that follows."""

from dataclasses import replace

import numpy as np

from satpred.arrays import thinned
from satpred.data.audit.evidence import Evidence
from satpred.data.audit.leaks import find_leaks, strong_predictors
from satpred.data.audit.unfit import IDENTIFIER
from satpred.data.cleaning import as_floats, clean_columns, kept_rows
from satpred.data.coding import outcome_of
from satpred.data.recipe import Column, Method, Recipe
from satpred.data.schema import Role
from satpred.data.table import Table
from satpred.data.target import truth_of, with_classes
from satpred.findings import Finding
from satpred.i18n import later

_SAMPLE_CELLS = 500_000
_LEAST_SAMPLE_ROWS = 2000


def reviewed(table: Table, recipe: Recipe) -> Recipe:
    """Every edit ends here, so that classes, roles and findings never lag behind it."""
    if recipe.target is None:
        return _with_roles(replace(recipe, task=None, classes=(), event=None, cautions=()), {})
    target = recipe.column(recipe.target)
    recipe = recipe.replacing(replace(target, role=Role.TARGET))
    rows, _dropped = kept_rows(table, recipe)
    answers = clean_columns(table, recipe, [target.name], rows).frame[target.name]
    recipe = with_classes(recipe, answers)
    truth = truth_of(answers, target, outcome_of(recipe))

    size = max(_LEAST_SAMPLE_ROWS, _SAMPLE_CELLS // len(recipe.columns))
    sample = thinned(np.flatnonzero(~np.isnan(truth)), size)
    if len(np.unique(truth[sample])) < 2:
        return _with_roles(recipe, {})
    names = [c.name for c in recipe.columns if c.name != target.name and not _is_id(c)]
    frame = clean_columns(table, recipe, names, rows[sample]).frame
    evidence = Evidence(recipe, truth[sample], {name: as_floats(frame[name]) for name in names})
    recipe = _with_roles(recipe, find_leaks(evidence))
    kept = {column.name for column in recipe.features if not column.role_chosen}
    return replace(
        recipe, cautions=(*recipe.cautions, *_overruled(recipe), *strong_predictors(evidence, kept))
    )


def _is_id(column: Column) -> bool:
    if column.role_chosen:
        return column.role is Role.ID
    return column.unfit is not None and column.unfit.code == IDENTIFIER


def _with_roles(recipe: Recipe, leaks: dict[str, Finding]) -> Recipe:
    averaged = {
        item: column.name
        for column in recipe.columns
        if column.derivation and column.derivation.method is Method.MEAN
        for item in column.derivation.sources
    }
    columns = []
    for column in recipe.columns:
        leak = leaks.get(column.name)
        if column.name == recipe.target:
            role = Role.TARGET
        elif column.role_chosen:
            role = column.role
        elif _is_id(column):
            role = Role.ID
        else:
            unused = leak or column.unfit or column.name in averaged
            role = Role.EXCLUDED if unused else Role.FEATURE
        same = role is column.role and leak == column.leak
        columns.append(column if same else replace(column, role=role, leak=leak))
    return replace(recipe, columns=tuple(columns))


def _overruled(recipe: Recipe) -> list[Finding]:
    return [
        replace(
            column.leak,
            code="leak_included",
            message=later(
                "“{column}” seems to give the answer away but is used by your choice, so the "
                "scores may be too good to be true.",
                column=column.name,
            ),
        )
        for column in recipe.features
        if column.leak
    ]
