"""What do I hand to my director?"""

import streamlit as st

from satpred.i18n import _
from satpred.reports.outline import notices
from satpred.study.results import open_results
from satpred.ui import session, text
from satpred.ui.needs import require_study
from satpred.ui.report import contents_list, format_cards

st.title(_("Report"), anchor=False)
study = require_study()
results = open_results(study)
session.follow_job()

text.headline(_("The whole study in one file, ready to hand on. Choose its form."))
for said in notices(study, results):
    text.warn(said)

cards = st.container()
rows = results is not None and st.checkbox(
    _("Include individuals: the head of the contact list, and the cells that cleaning changed"),
    key=f"report-rows-{study.folder.name}",
)
with cards:
    format_cards(study, rows=rows)

text.section(_("What it holds"))
contents_list(study, has_models=results is not None, rows=rows)
