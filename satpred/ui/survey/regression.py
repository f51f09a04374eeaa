"""The regression of one score on others."""

import streamlit as st

from satpred.charts.survey import effects_chart
from satpred.i18n import _
from satpred.study.survey.questionnaire import Questionnaire
from satpred.study.survey.regression import regress, regression_section
from satpred.study.survey.scores import likely_target, score_names, usual_predictors
from satpred.ui import session, text, widgets
from satpred.ui.result_tables import show_finding, show_table


def regression_tab(survey: Questionnaire) -> None:
    names, likely = score_names(survey.recipe), likely_target(survey.recipe)
    left, right = st.columns([1, 2])
    target = left.selectbox(
        _("Explain"),
        names,
        list(names).index(likely) if likely else None,
        names.__getitem__,
        placeholder=_("Choose a scale or column"),
        key=f"regress-{likely}",
        persist_state="session",
    )
    if target is None:
        text.note(_("Choose what to explain, such as overall satisfaction."))
        return
    predictors = right.multiselect(
        _("Predictors"),
        [name for name in names if name != target],
        usual_predictors(survey.recipe, target),
        names.__getitem__,
        placeholder=_("Choose one or several"),
        wrap=True,
        key=session.widget_key(f"predictors-{target}"),
        persist_state="session",
    )
    found = regress(survey, target, predictors)
    section = regression_section(survey, found)
    show_finding(section)
    widgets.chart(effects_chart(found), section.tables[-2].frame, "coefficients")
    for place, table in enumerate(section.tables):
        show_table(table, f"regression-{place + 1}")
