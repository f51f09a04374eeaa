"""What did we find, and can I trust it? Before that: bring a table and confirm its target."""

import streamlit as st

from satpred.i18n import _
from satpred.study.insights.overview import headline_of, key_figures, summary_sentence
from satpred.study.insights.segments import by_category, by_period
from satpred.study.results import open_results
from satpred.ui import session, text
from satpred.ui.insights import overview as cards
from satpred.ui.insights.parts import require_explained, segment_picker
from satpred.ui.job import job_is_busy
from satpred.ui.preloading import preload_study
from satpred.ui.setup import setup_screen
from satpred.ui.start import start_screen

study = session.current_study()
if study is None:
    start_screen()
    st.stop()
if open_results(study) is None and not job_is_busy(study):
    setup_screen(study)
    st.stop()

top = st.container(horizontal=True, vertical_alignment="bottom", key="overview-top")
top.title(_("Overview"), anchor=False)
results = require_explained()
with top:
    category, segment = segment_picker(results, "overview")

headline = headline_of(results, segment)
if headline is None:
    text.headline(_("No row is in this group; choose another."))
    st.stop()
text.headline(summary_sentence(results, headline, segment))
text.figures(*key_figures(results, headline, segment))

left, right = st.columns(2, gap="small")
with left, st.container(border=True, gap="xsmall", height="stretch"):
    cards.drivers_card(results, segment)
with right:
    with st.container(border=True, gap="xxsmall"):
        cards.fixes_card(results, segment)
    with st.container(border=True, gap="xxsmall", height="stretch"):
        cards.groups_card(results, segment)

with st.container(horizontal=True):
    if ranking := by_category(results, category) if category else None:
        with st.container(border=True, gap="xsmall", height="stretch"):
            cards.ranking_card(results, ranking, segment)
    if trend := by_period(results, segment):
        with st.container(border=True, gap="xsmall", height="stretch"):
            cards.trend_card(trend)

preload_study(results)
