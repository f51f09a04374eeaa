"""Which studies are saved here?"""

import streamlit as st

from satpred.i18n import _, ngettext
from satpred.study.library import study_folders
from satpred.ui import session, text
from satpred.ui.studies import import_button, study_list

st.title(_("Studies"), anchor=False)
folders = study_folders()
if folders:
    text.headline(ngettext("{n} study is saved.", "{n} studies are saved.", len(folders)))
else:
    text.headline(_("No study is saved yet. Start one, or import a colleague's."))
with st.container(horizontal=True):
    if st.button(_("New study"), icon=":material/add:"):
        session.close_study()
        st.switch_page("pages/overview.py")
    import_button()
study_list(folders)
