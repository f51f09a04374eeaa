"""Which model is best, by how much, at what cost in time?"""

import streamlit as st

from satpred.i18n import _
from satpred.study.results import open_results
from satpred.ui import leaderboard, model_tabs, session, text, widgets
from satpred.ui.job import job_is_busy
from satpred.ui.needs import ask_to_run_again, require_study
from satpred.ui.run_settings import settings_panel
from satpred.ui.setup import target_controls

st.title(_("Models"), anchor=False)
study = require_study()
busy, results = job_is_busy(study), open_results(study)
session.follow_job()

with st.container():
    if busy and not (results and results.complete):
        text.headline(_("Comparing the models. Each one appears here as it finishes."))
    elif results is None:
        text.headline(
            _("No model has been trained yet. Check the settings, then run the comparison.")
        )
    else:
        ask_to_run_again(results)
        text.headline(results.verdict_sentence)

settings = st.expander(
    _("Target and settings"),
    expanded=results is None and not busy,
    icon=":material/settings:",
    key=f"settings-{study.manifest.run}",
    on_change="rerun",
)
if settings.open:
    with settings:
        target_controls(study)
        if study.data.recipe.target is not None:
            settings_panel(study)
if results is None:
    st.stop()

charts = st.container()
leaderboard.board(results)
if len(results.ranked) > 1 or not busy:
    with charts:
        leaderboard.three_charts(results)
if results.complete or not busy:
    widgets.lazy_tabs(
        "model-tabs",
        {
            _("Side by side"): model_tabs.side_by_side,
            _("Trees and coefficients"): model_tabs.inside,
            _("Score against time"): model_tabs.speed,
            _("Tuning"): model_tabs.tuning,
            _("Fewer fields"): model_tabs.fewer_fields,
        },
        results,
    )
