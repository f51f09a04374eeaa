"""Scoring an uploaded file."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from satpred.data.reading.files import SUFFIXES, read_table
from satpred.i18n import _
from satpred.study.file_check import FileCheck, drift_table, performance_sentence, performance_table
from satpred.study.insights.saved import LISTED
from satpred.study.library import uploaded
from satpred.study.results import Results
from satpred.study.scoring import (
    ScoredTable,
    file_sentence,
    score_table,
    scored_frame,
    urgent_table,
)
from satpred.ui import text, widgets
from satpred.ui.result_tables import show_listing, show_table


@dataclass(frozen=True)
class _Upload:
    file_id: str
    scored: ScoredTable
    check: FileCheck


def _latest_upload(results: Results) -> _Upload | None:
    """Kept in the session, since the uploader forgets its file when the page changes."""
    state = st.session_state
    file = st.file_uploader(
        _("A file with the study's columns, in any order"), SUFFIXES, key="new-file"
    )
    kept: _Upload | None = state.pop("scored_file", None)
    table = kept.scored.table if kept else None
    file_id = file.file_id if file else kept.file_id if kept else ""
    with st.spinner(_("Scoring the rows")):
        if file and (kept is None or kept.file_id != file_id):
            with uploaded(file.name, file.getvalue()) as path:
                table, kept = read_table(path), None
        if table is not None and (kept is None or kept.check.results != results):
            check = FileCheck(results)
            kept = _Upload(file_id, score_table(results, table, check), check)
    state.scored_file = kept
    return kept


def new_file_tab(results: Results) -> None:
    finding = st.container()
    upload = _latest_upload(results)
    with finding:
        text.headline(
            file_sentence(results, upload.scored)
            if upload
            else _("Upload this month's rows to see who among them is at risk.")
        )
    if upload is None:
        return
    scored, check = upload.scored, upload.check
    text.findings(check.findings)
    show_listing(urgent_table(results, scored, LISTED))
    with st.container(horizontal=True):
        for label, suffix in ((_("Every row, Excel"), ".xlsx"), (_("Every row, CSV"), ".csv")):
            frame = partial(scored_frame, results, scored, suffix=suffix)
            widgets.download_table(frame, "scored", label, suffix)
        widgets.download_table(
            lambda: urgent_table(results, scored).frame,
            "most-urgent",
            _("Most urgent, with reasons"),
        )
    if said := performance_sentence(check):
        text.say(said)
        show_table(performance_table(check), "file-scores")
    show_table(drift_table(check), "drift", short=True)
