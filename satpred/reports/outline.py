"""A study as a report: its notices and its chapters, in the order of a research report."""

import datetime

from satpred.i18n import _, day
from satpred.reports.chapters.comparison import comparison_chapter
from satpred.reports.chapters.data import data_chapter
from satpred.reports.chapters.drivers import contacts_chapter, drivers_chapter, priorities_chapter
from satpred.reports.chapters.method import method_chapter
from satpred.reports.chapters.summary import summary_chapter
from satpred.reports.chapters.survey import survey_chapter
from satpred.reports.content import Report
from satpred.study.insights.wording import caution
from satpred.study.notices import LISTS_INDIVIDUALS, OUT_OF_DATE
from satpred.study.record import Study
from satpred.study.results import Results, finished_results, open_results
from satpred.study.survey.analysis import analyse_survey
from satpred.study.survey.questionnaire import has_questionnaire, questionnaire_of
from satpred.study.survey.scores import likely_target


def notices(study: Study, results: Results | None) -> tuple[str, ...]:
    said = []
    if study.manifest.synthetic:
        said.append(_("The data are synthetic: they describe no real person or organisation."))
    if results is None:
        return (*said, _("No model has been trained yet, so there is no comparison or driver."))
    if results.out_of_date:
        said.append(str(OUT_OF_DATE))
    return tuple(filter(None, [*said, caution(results)]))


def describe(study: Study, *, rows: bool = False) -> Report:
    """`rows` adds the contact list, and quotes the cells that cleaning changed."""
    results, data = finished_results(study) if rows else open_results(study), study.data
    survey = None
    if has_questionnaire(data.recipe):
        questionnaire = questionnaire_of(data.table, data.recipe)
        survey = analyse_survey(questionnaire, likely_target(data.recipe))
    described = results.data if results else data
    chapters = [
        summary_chapter(described, results, survey),
        data_chapter(described, quote_cells=rows),
        method_chapter(results, survey),
    ]
    if survey:
        chapters.append(survey_chapter(survey, newer=bool(results and results.out_of_date)))
    if results:
        chapters += [
            comparison_chapter(results),
            drivers_chapter(results),
            priorities_chapter(results),
        ]
    said = notices(study, results)
    if results and rows:
        chapters.append(contacts_chapter(results))
        said += (str(LISTS_INDIVIDUALS),)
    byline = _("Made with satpred on {date}", date=day(datetime.date.today()))
    return Report(study.name, byline, said, tuple(chapters))
