"""The parts of the Report page."""

from functools import partial

import streamlit as st

from satpred.i18n import _
from satpred.reports.drawing import missing_browser
from satpred.reports.files import make_document
from satpred.study.notices import LISTS_INDIVIDUALS
from satpred.study.record import Study
from satpred.study.survey.questionnaire import has_questionnaire
from satpred.ui import text
from satpred.ui.downloads import download


def format_cards(study: Study, *, rows: bool) -> None:
    formats = {
        ".html": (
            _("Web page"),
            _("To read or send. The charts are live, and it opens without a network."),
            _("Download HTML"),
        ),
        ".docx": (
            _("Word document"),
            _("To edit or print, with real tables. Drawing its charts can take half a minute."),
            _("Download DOCX"),
        ),
        ".xlsx": (
            _("Excel workbook"),
            _("To work on: a sheet for each table, with unrounded numbers."),
            _("Download XLSX"),
        ),
    }

    def content(suffix: str) -> bytes:
        return make_document(study, suffix, rows=rows).content

    columns = st.columns(len(formats), border=True)
    for column, (suffix, (title, use, label)) in zip(columns, formats.items(), strict=True):
        with column:
            text.section(title)
            text.say(use)
            download(label, partial(content, suffix), f"report{suffix}", look="primary")
    if reason := missing_browser():
        text.note(reason)


def contents_list(study: Study, *, has_models: bool, rows: bool) -> None:
    parts = [
        _("A summary, the data and its cleaning, and the method in words fit to cite."),
    ]
    if has_questionnaire(study.data.recipe):
        parts.append(_("The survey tables: answers, reliability, factors and regression."))
    if has_models:
        parts.append(_("The model comparison, the drivers, what to fix first and groups at risk."))
    if rows:
        parts.append(str(LISTS_INDIVIDUALS))
    else:
        parts.append(_("No individual's row, ID or written answer."))
    text.bullets(parts)
