"""`survey`: reliability, factors and regression, as DataFrames and Plotly figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from satpred.api.sources import TableSource, as_table
from satpred.data.edits import with_target
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import Recipe
from satpred.data.schema import Scale
from satpred.data.table import ReadOptions, Table, quoted
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.survey.analysis import SurveyAnalysis, analyse_survey
from satpred.study.survey.questionnaire import questionnaire_of
from satpred.study.survey.scale_edits import with_flipped, with_scale
from satpred.study.survey.scores import find_score, scale_behind

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Survey:
    analysis: SurveyAnalysis

    def __repr__(self) -> str:
        return f"<Survey: {self.analysis.sections['reliability'][0].finding}>"

    @property
    def findings(self) -> list[str]:
        """Each step's finding and advice, in sentences."""
        steps = self.analysis.sections.values()
        return [said for step in steps for part in step for said in (part.finding, *part.advice)]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by its title."""
        return {table.title: table.frame for table in self.analysis.tables}

    @property
    def scores(self) -> pd.DataFrame:
        """Each row's score on each scale."""
        survey = self.analysis.survey
        scores = {scale.name: survey.score(scale) for scale in survey.recipe.scales}
        return pd.DataFrame(scores, index=survey.frame.index)

    @property
    def charts(self) -> dict[str, Figure]:
        """Every chart, by its title."""
        from satpred.charts.survey import survey_charts

        return survey_charts(self.analysis)


def survey(
    data: TableSource,
    scales: Mapping[str, Sequence[str]] | None = None,
    target: str | None = None,
    *,
    flip: Sequence[str] = (),
    predictors: Sequence[str] = (),
    components: int | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Survey:
    """Analyse a questionnaire, on every row.

    `scales` maps names to items, and replaces the scales that the headers suggest. `flip` names
    reverse-worded items. `target` is a scale or a column to regress on `predictors`, by default
    the other scales. `components` fixes how many are kept, instead of those above eigenvalue 1.
    """
    if components is not None and components < 1:
        raise SatpredError(_("The number of components must be 1 or more."))
    table = as_table(data, ReadOptions(sheet=sheet, header_row=header_row, encoding=encoding))
    recipe = _with_flips(table, _with_named(table, propose_recipe(table), scales or {}), flip)
    if target is not None:
        target = find_score(recipe, target)
        if scale_behind(recipe, target) is None:
            recipe = with_target(table, recipe, target)
    chosen = [find_score(recipe, name) for name in predictors]
    return Survey(analyse_survey(questionnaire_of(table, recipe), target, chosen, components))


def _with_named(table: Table, recipe: Recipe, scales: Mapping[str, Sequence[str]]) -> Recipe:
    recipe = replace(recipe, scales=()) if scales else recipe
    for name, items in scales.items():
        spelled = tuple(recipe.column(item).name for item in items)
        recipe = with_scale(table, recipe, Scale(name, spelled))
    return recipe


def _with_flips(table: Table, recipe: Recipe, flip: Sequence[str]) -> Recipe:
    items = {recipe.column(item).name for item in flip}
    if strays := items.difference(*(scale.items for scale in recipe.scales)):
        raise SatpredError(
            _("Only a scale's own items can be flipped; add {items} first.", items=quoted(strays))
        )
    for scale in recipe.scales:
        if items.intersection(scale.items):
            recipe = with_flipped(table, recipe, scale, items)
    return recipe
