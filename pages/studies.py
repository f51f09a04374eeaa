"""Which studies are saved here?"""

import streamlit as st

from satpred.i18n import _, ngettext
from satpred.study.library import study_folders
from satpred.ui import session, text
from satpred.ui.studies import study_row

st.title(_("Studies"), anchor=False)
folders = study_folders()
text.headline(ngettext("{n} study is saved.", "{n} studies are saved.", len(folders)))
if st.button(_("New study"), icon=":material/add:"):
    session.close_study()
    st.switch_page("pages/overview.py")
for folder in folders:
    study_row(folder)
