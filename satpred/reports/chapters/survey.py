"""The questionnaire's tables, step by step, each chart ahead of the table that it draws."""

from collections.abc import Iterator

from satpred.charts.survey import survey_charts
from satpred.i18n import _
from satpred.reports.content import Block, Chapter, Chart, Text, Tone, chapter
from satpred.study.survey.analysis import SurveyAnalysis


def survey_chapter(analysis: SurveyAnalysis, *, newer: bool) -> Chapter:
    """`newer` says that the data has changed since the models were trained."""
    changed = _("These tables use the data as it is now; the models used it as it was before.")
    return chapter(_("Survey"), Text(changed if newer else "", Tone.WARNING), *_steps(analysis))


def _steps(analysis: SurveyAnalysis) -> Iterator[Block]:
    headings = {
        "answers": _("Answers"),
        "promoters": _("Net promoter score"),
        "gaps": _("Gaps"),
        "reliability": _("Reliability"),
        "factors": _("Factors"),
        "regression": _("Regression"),
    }
    figures = survey_charts(analysis)
    chart_of = {_("Total variance explained"): _("Scree plot")}
    if analysis.gaps:
        chart_of[analysis.sections["gaps"][0].tables[0].title] = _("Gaps by item")
    for step, sections in analysis.sections.items():
        if sections:
            yield Text(headings[step], Tone.HEADING)
        for section in sections:
            yield Text(section.finding)
            yield from (Text(said, Tone.WARNING) for said in section.advice)
            for table in section.tables:
                if (title := chart_of.get(table.title, table.title)) in figures:
                    yield Chart(title, figures.pop(title), table)
                yield table
