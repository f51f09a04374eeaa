"""What matters most, and in which direction?"""

import streamlit as st

from satpred.i18n import _
from satpred.study.insights.drivers import drivers_sentence
from satpred.study.insights.saved import importance_of
from satpred.ui import text, widgets
from satpred.ui.insights import drivers
from satpred.ui.insights.parts import require_explained

st.title(_("Drivers"), anchor=False)
results = require_explained()
text.headline(drivers_sentence(results))
drivers.changeable_editor(results)

tabs = {_("Importance"): lambda: drivers.importance_tab(results)}
if importance_of(results).scales:
    tabs[_("By scale")] = lambda: drivers.scales_tab(results)
tabs[_("Effects")] = lambda: drivers.effects_tab(results)
tabs[_("What to fix first")] = lambda: drivers.priorities_tab(results)
widgets.lazy_tabs("drivers", tabs)
