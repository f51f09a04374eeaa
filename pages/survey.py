import streamlit as st

from satpred.i18n import _
from satpred.study.survey.gaps import proposed_pairs
from satpred.study.survey.reliability import reliability_section
from satpred.ui import text, widgets
from satpred.ui.needs import require_study
from satpred.ui.result_tables import sample_notice
from satpred.ui.survey.answers import answers_tab, gaps_tab
from satpred.ui.survey.factors import factors_tab
from satpred.ui.survey.loading import EVERY_ROW, checked_survey, download_all_tables
from satpred.ui.survey.regression import regression_tab
from satpred.ui.survey.reliability import reliability_tab
from satpred.ui.survey.scales import scales_tab

study = require_study()
heading = st.container(horizontal=True, vertical_alignment="center")
heading.title(_("Survey"), anchor=False)
survey, checks = checked_survey(study.data)

if not checks:
    text.headline(_("No rating scales were found. If some columns form one, name it below."))
    scales_tab(survey.recipe)
    st.stop()

with heading:
    download_all_tables(survey)
text.headline(reliability_section(survey, checks).finding)
sample_notice(survey.coverage, EVERY_ROW)

tabs = {
    _("Answers"): lambda: answers_tab(survey),
    _("Gaps"): lambda: gaps_tab(survey),
    _("Reliability"): lambda: reliability_tab(survey, checks),
    _("Factors"): lambda: factors_tab(survey),
    _("Regression"): lambda: regression_tab(survey),
    _("Scales"): lambda: scales_tab(survey.recipe),
}
if len(checks) < 2 and not proposed_pairs(survey.recipe):
    del tabs[_("Gaps")]
widgets.lazy_tabs("survey", tabs)
