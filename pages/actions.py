"""Whom do we contact first, and why?"""

import streamlit as st

from satpred.i18n import _
from satpred.ui import widgets
from satpred.ui.insights.contacts import groups_tab, list_tab, profit_tab
from satpred.ui.insights.new_file import new_file_tab
from satpred.ui.insights.parts import require_explained

st.title(_("Actions"), anchor=False)
results = require_explained()
widgets.lazy_tabs(
    "actions",
    {
        _("Contact list"): lambda: list_tab(results),
        _("Groups at risk"): lambda: groups_tab(results),
        _("Where to stop"): lambda: profit_tab(results),
        _("Score a new file"): lambda: new_file_tab(results),
    },
)
