"""What did we find, and can I trust it? Before that: bring a table and confirm its target."""

import streamlit as st

from satpred.i18n import _
from satpred.study.results import open_results
from satpred.ui import session, text
from satpred.ui.job import job_is_busy
from satpred.ui.needs import require_results
from satpred.ui.setup import setup_screen
from satpred.ui.start import start_screen

study = session.current_study()
if study is None:
    start_screen()
    st.stop()
if open_results(study) is None and not job_is_busy(study):
    setup_screen(study)
    st.stop()

st.title(_("Overview"), anchor=False)
results = require_results()
text.headline(results.verdict_sentence)
