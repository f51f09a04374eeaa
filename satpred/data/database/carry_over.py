"""A study's recipe, brought up to date for a newer reading of its table."""

from dataclasses import replace

from satpred.data.audit.review import reviewed
from satpred.data.cleaning import clean_columns
from satpred.data.parsing.words import answer_key
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import Column, Recipe
from satpred.data.schema import Kind
from satpred.data.table import Table, match_columns

_TOLD_NOTHING = ("all_blank", "constant")


def carried_over(recipe: Recipe, table: Table) -> Recipe:
    """Keeps the user's choices, and takes in new columns and answers. A lost column is refused."""
    clean_columns(table.take([0]), recipe, recipe.names)
    proposed = {column.name: column for column in propose_recipe(table).columns}
    updated = [
        _updated(recipe.column(name), replace(proposed.pop(header), name=name))
        for name, header in match_columns(table.names, recipe.names).items()
    ]
    return reviewed(table, recipe.replacing(*updated, *proposed.values()))


def _updated(old: Column, new: Column) -> Column:
    if old.unfit and old.unfit.code in _TOLD_NOTHING and not old.role_chosen:
        return new
    if old.kind in (Kind.CATEGORY, Kind.MULTI):
        # A new plan or branch is learned from, where a file that is only scored would blank it.
        known = set(map(answer_key, (*old.levels, *dict(old.aliases), *old.missing)))
        added = [level for level in new.levels if answer_key(level) not in known]
        return replace(old, levels=(*old.levels, *added))
    if old.kind is new.kind is Kind.ORDINAL and _points(old) < _points(new):
        return replace(old, levels=new.levels, scores=new.scores)
    return old


def _points(column: Column) -> set[tuple[str, float]]:
    return set(zip(column.levels, column.scores, strict=True))
