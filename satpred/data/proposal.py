"""The recipe that satpred proposes for a table that it has not seen."""

from dataclasses import replace

from satpred.data import hints
from satpred.data.answers import share_scales
from satpred.data.audit.review import reviewed
from satpred.data.audit.unfit import IDENTIFIER, examined
from satpred.data.edits import with_target
from satpred.data.kinds import infer_column
from satpred.data.recipe import Column, Recipe
from satpred.data.scales import propose_scales
from satpred.data.schema import Kind
from satpred.data.table import Table
from satpred.data.threads import each_column


def propose_recipe(table: Table, target: str | None = None) -> Recipe:
    """Kinds and roles for every column; with a target, its task, bad end and leaks too."""

    def propose(name: str) -> Column:
        column = examined(table, infer_column(table, name))
        if column.unfit and column.unfit.code == IDENTIFIER:
            return Column(column.name, column.label, Kind.TEXT, unfit=column.unfit)
        return column

    columns = each_column(propose, table.names, len(table))
    columns = _distinctly_labelled(share_scales(columns))
    ratings = [c.name for c in columns if c.kind is Kind.ORDINAL and not c.unfit]
    recipe = Recipe(tuple(columns), scales=propose_scales(ratings))
    return reviewed(table, recipe) if target is None else with_target(table, recipe, target)


def _distinctly_labelled(columns: list[Column]) -> list[Column]:
    """Where two variables have one label, each shows its name too."""
    first: dict[str, str] = {}
    shared = {c.label for c in columns if first.setdefault(c.label, c.name) != c.name}
    return [
        replace(column, label=f"{column.label} ({column.name})")
        if column.label in shared and column.label != column.name
        else column
        for column in columns
    ]


def guess_target(recipe: Recipe) -> str | None:
    """The column or scale that most sounds like an outcome, or else the last possible column."""

    def promise(column: Column) -> int:
        headers = (column.name, column.label)
        if hints.says(hints.PREDICTION, column.name):
            return -1
        if hints.says(hints.LEAVING, column.name) and len(column.levels) == 2:
            # Of "Churn Label" and "Churn Value", the one in words reads better on every chart.
            return 5 if column.levels == ("0", "1") else 6
        if hints.says(hints.TARGET, column.name) and column is usable[-1]:
            return 4
        if hints.says(hints.SATISFACTION, *headers):
            return 3 if hints.says(hints.OVERALL, *headers) else 2
        return 0

    usable = [
        column
        for column in recipe.columns
        if not column.unfit
        and (column.is_numeric or (column.kind is Kind.CATEGORY and 1 < len(column.levels) <= 12))
    ]
    if len(recipe.columns) == 1:
        return None
    best = max(reversed(usable), key=promise, default=None)
    scales = [scale.name for scale in recipe.scales if hints.says(hints.SATISFACTION, scale.name)]
    if len(scales) == 1 and best and promise(best) < 3:
        return scales[0]
    return best.name if best else None
