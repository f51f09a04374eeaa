"""The open study's questionnaire, cleaned and checked once."""

from functools import lru_cache

import streamlit as st

from satpred.data.export import workbook_bytes
from satpred.i18n import _, language
from satpred.study.record import Data
from satpred.study.result_table import distinct_labels
from satpred.study.survey.analysis import analyse_survey
from satpred.study.survey.questionnaire import Questionnaire, analysed_sets, questionnaire_of
from satpred.study.survey.reliability import ScaleCheck, check_scale
from satpred.study.survey.scores import likely_target
from satpred.ui.downloads import download

EVERY_ROW = "survey-every-row"


@lru_cache(2)
def _checked(
    data: Data, every_row: bool, _language: str
) -> tuple[Questionnaire, tuple[ScaleCheck, ...]]:
    survey = questionnaire_of(data.table, data.recipe, every_row)
    return survey, tuple(check_scale(survey, scale) for scale in analysed_sets(data.recipe))


def checked_survey(data: Data) -> tuple[Questionnaire, tuple[ScaleCheck, ...]]:
    with st.spinner(_("Checking the scales")):
        return _checked(data, bool(st.session_state.get(EVERY_ROW)), language())


def download_all_tables(survey: Questionnaire) -> None:
    def workbook() -> bytes:
        tables = analyse_survey(survey, likely_target(survey.recipe)).tables
        titles = distinct_labels(table.title for table in tables)
        return workbook_bytes({t: table.frame for t, table in zip(titles, tables, strict=True)})

    download(_("Standard tables"), workbook, "survey.xlsx")
