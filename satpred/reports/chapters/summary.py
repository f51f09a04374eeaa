"""The first page: what was found, and how far to trust it."""

from collections.abc import Iterator

from satpred.charts.drivers import leading_chart
from satpred.i18n import _
from satpred.reports.content import Block, Chapter, Chart, KeyFigures, Text, Tone, chapter
from satpred.study.columns import read_sentence
from satpred.study.insights import overview, priorities
from satpred.study.insights.drivers import importance_table, kept_curves, top_drivers
from satpred.study.record import Data
from satpred.study.results import Results
from satpred.study.survey.analysis import SurveyAnalysis

DRIVERS = 6


def summary_chapter(data: Data, results: Results | None, survey: SurveyAnalysis | None) -> Chapter:
    steps = ("promoters", "reliability", "factors", "regression")
    found = [part.finding for step in steps for part in survey.sections[step][:1]] if survey else []
    points = [Text(said, Tone.POINT) for said in found]
    if results is None:
        size = Text(read_sentence(len(data.table), data.recipe), Tone.FINDING)
        return chapter(_("Summary"), size, *points)
    return chapter(_("Summary"), *_headline(results), *points, *_leading(results))


def _headline(results: Results) -> Iterator[Block]:
    if headline := overview.headline_of(results):
        yield Text(overview.summary_sentence(results, headline), Tone.FINDING)
        yield KeyFigures(overview.key_figures(results, headline))
    yield Text(priorities.fix_sentence(results, priorities.fix_first(results)), Tone.POINT)
    yield Text(priorities.groups_sentence(results, priorities.risk_groups(results)), Tone.POINT)
    yield Text(results.verdict_sentence, Tone.POINT)


def _leading(results: Results) -> Iterator[Block]:
    if drivers := top_drivers(results, DRIVERS):
        figure = leading_chart(drivers, kept_curves(results))
        figure.update_layout(height=min(figure.layout.height, 30 + 48 * len(drivers)))
        yield Chart(_("What matters most"), figure, importance_table(results).head(len(drivers)))
