"""What a page needs before it can draw, and what it tells the user to do where that is missing."""

import streamlit as st

from satpred.i18n import _
from satpred.study.insights.wording import weakness
from satpred.study.notices import OUT_OF_DATE, UNFINISHED
from satpred.study.record import Study
from satpred.study.results import Results, open_results
from satpred.ui import session, text
from satpred.ui.job import job_is_busy, progress_panel, run_button


def require_study() -> Study:
    study = session.current_study()
    if study is None:
        text.headline(_("No study is open yet."))
        st.page_link(
            "pages/overview.py", label=_("Upload a file or open a sample"), icon=":material/upload:"
        )
        st.stop()
    return study


def ask_to_run_again(results: Results) -> None:
    """Where the results are out of date, or their run was stopped."""
    if results.out_of_date or not (results.complete or job_is_busy(results.study)):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.warn(str(OUT_OF_DATE if results.out_of_date else UNFINISHED))
            run_button(results.study, _("Run again"), key="run-again")


def require_results() -> Results:
    """Once the models are in, or the job was stopped; with the warnings that they call for."""
    study = require_study()
    results = open_results(study)
    if job_is_busy(study) and not (results and results.complete):
        text.headline(_("The models are being compared. This page fills in when they are done."))
        progress_panel(study)
        st.stop()
    if results is None:
        text.headline(_("This page needs the models, and none has been trained yet."))
        st.page_link(
            "pages/overview.py", label=_("Confirm the target and run"), icon=":material/play_arrow:"
        )
        st.stop()
    ask_to_run_again(results)
    if said := weakness(results):
        text.warn(said)
    return results
