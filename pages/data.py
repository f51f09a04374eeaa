import streamlit as st

from satpred.i18n import _
from satpred.study.columns import read_sentence
from satpred.ui import text, widgets
from satpred.ui.data.columns import columns_tab
from satpred.ui.data.file import file_tab, table_tab
from satpred.ui.data.findings import findings_tab, leading_warnings
from satpred.ui.data.rows import rows_tab
from satpred.ui.data.steps import out_of_date_notice, undo_button
from satpred.ui.data.target import target_tab
from satpred.ui.database import refresh_button
from satpred.ui.needs import require_study

study = require_study()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(_("Data"), anchor=False)
    undo_button(study)
refresh_button(study)

text.headline(read_sentence(len(study.data.table), study.data.recipe))
out_of_date_notice(study)
leading_warnings(study)

tabs = {
    _("Columns"): columns_tab,
    _("What was done"): findings_tab,
    _("Target"): target_tab,
    _("Rows and numbers"): rows_tab,
    _("Cleaned table"): table_tab,
    _("File"): file_tab,
}
widgets.lazy_tabs("data", tabs, study)
