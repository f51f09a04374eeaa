import streamlit as st

from satpred.i18n import _
from satpred.study.correlations.pairs import headline
from satpred.ui import text, widgets
from satpred.ui.correlations.groups import groups_tab, target_tab
from satpred.ui.correlations.heatmap import heatmap_tab, pairs_tab
from satpred.ui.correlations.loading import EVERY_ROW, choose_method, chosen_correlations
from satpred.ui.correlations.overlap import overlap_tab
from satpred.ui.needs import require_study
from satpred.ui.result_tables import sample_notice

study = require_study()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(_("Correlations"), anchor=False)
    method = choose_method()
found = chosen_correlations(study.data, method)

text.headline(headline(found))
sample_notice(found.columns.coverage, EVERY_ROW)

tabs = {
    _("Heatmap"): lambda: heatmap_tab(found),
    _("All pairs"): lambda: pairs_tab(found),
    _("Compare groups"): lambda: groups_tab(found),
    _("Overlap"): lambda: overlap_tab(found),
}
if found.columns.outcome:
    tabs = {_("With the target"): lambda: target_tab(found)} | tabs
widgets.lazy_tabs("correlations", tabs)
