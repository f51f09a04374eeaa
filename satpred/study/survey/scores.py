"""What a regression can explain, and from what: scale scores and single columns, by name."""

from dataclasses import dataclass, replace

import numpy as np

from satpred.arrays import Floats
from satpred.data import hints
from satpred.data.recipe import Column, Method, Recipe
from satpred.data.schema import Kind, Role, Scale
from satpred.data.table import find_column
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.survey.questionnaire import Questionnaire, analysed_sets


@dataclass(frozen=True, eq=False)
class Score:
    label: str
    values: Floats
    event: str | None = None
    """For a yes/no column, the answer that counts as 1."""


def score_names(recipe: Recipe) -> dict[str, str]:
    """Names and labels: the scales, then every column that is a number or has two answers."""
    columns = {
        column.name: column.label
        for column in recipe.columns
        if column.role is not Role.ID
        and (column.is_numeric or _has_two_answers(column))
        and scale_behind(recipe, column.name) is None
    }
    return {scale.name: scale.name for scale in recipe.scales} | columns


def scored_scales(recipe: Recipe) -> dict[str, str]:
    """The scales whose score is a column of the recipe, each with that column's name."""
    derived = [(column, column.derivation) for column in recipe.columns if column.derivation]
    return {column.label: column.name for column, how in derived if how.method is Method.MEAN}


def scale_behind(recipe: Recipe, name: str) -> Scale | None:
    """The scale of this name, or the one whose score this column holds."""
    name = next((scale for scale, mean in scored_scales(recipe).items() if mean == name), name)
    return next((scale for scale in recipe.scales if scale.name == name), None)


def find_score(recipe: Recipe, wanted: str) -> str:
    """A scale's or a column's own spelling, whatever the case and outer spaces of `wanted`."""
    name = find_column([*(scale.name for scale in recipe.scales), *recipe.names], wanted)
    if scale := scale_behind(recipe, name):
        return scale.name
    if name not in score_names(recipe):
        raise SatpredError(
            _(
                "“{column}” cannot be used in a regression table; choose a scale, a number, "
                "or a column with two answers.",
                column=name,
            )
        )
    return name


def likely_target(recipe: Recipe) -> str | None:
    """The study's target (its scale, if it is an item), or a scale named for satisfaction."""
    if recipe.target and (scale := scale_behind(recipe, recipe.target)):
        return scale.name
    if owners := [scale.name for scale in recipe.scales if recipe.target in scale.items]:
        return owners[0]
    if recipe.target in score_names(recipe):
        return recipe.target
    return next(
        (scale.name for scale in recipe.scales if hints.says(hints.SATISFACTION, scale.name)), None
    )


def usual_predictors(recipe: Recipe, target: str) -> list[str]:
    """The other scales or, in a survey without any, the ratings that are no leak."""
    parts = _parts(recipe, target)
    scales = [scale.name for scale in recipe.scales if not set(scale.items) <= parts]
    if recipe.scales:
        return [name for name in scales if name != target]
    items = [item for ratings in analysed_sets(recipe) for item in ratings.items]
    leaks = {column.name for column in recipe.columns if column.leak and target == recipe.target}
    return [item for item in items if item not in parts | leaks]


def score_of(survey: Questionnaire, name: str, apart_from: str | None = None) -> Score:
    """A scale is scored without the items that make up `apart_from`, which it is to explain."""
    recipe = survey.recipe
    if scale := scale_behind(recipe, name):
        parts = _parts(recipe, apart_from) if apart_from else set()
        items = tuple(item for item in scale.items if item not in parts)
        label = name if items == scale.items else _("{scale}, less the target", scale=name)
        return Score(label, survey.score(replace(scale, items=items)))
    column = recipe.column(name)
    is_target = name == recipe.target and len(recipe.classes) == 2
    if column.is_numeric and not is_target:
        return Score(survey.label(name), survey.answers([name])[:, 0])
    event = str(recipe.event) if is_target else column.levels[-1]
    cells = survey.frame[name]
    code: str | float = event
    if column.is_numeric:
        code = column.scores[column.levels.index(event)] if column.levels else float(event)
    label = _("{column} = {answer}", column=column.label, answer=event)
    return Score(label, np.where(cells.isna(), np.nan, cells == code), event)


def _has_two_answers(column: Column) -> bool:
    return column.kind is Kind.CATEGORY and len(column.levels) == 2


def _parts(recipe: Recipe, name: str) -> set[str]:
    scale = scale_behind(recipe, name)
    return set(scale.items) if scale else {name, *recipe.sources_of(name)}
