"""What about this one farmer or subscriber? What if we improved something for everyone?"""

import streamlit as st

from satpred.i18n import _
from satpred.ui import widgets
from satpred.ui.insights.parts import require_explained
from satpred.ui.insights.scenario import group_tab
from satpred.ui.insights.what_if import record_tab

st.title(_("What-if"), anchor=False)
results = require_explained()
widgets.lazy_tabs(
    "what-if",
    {
        _("One record"): lambda: record_tab(results),
        _("Everyone, or a group"): lambda: group_tab(results),
    },
)
