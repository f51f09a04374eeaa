"""KMO and Bartlett, the scree plot, and the rotated components."""

from functools import lru_cache, partial

import streamlit as st

from satpred.charts.survey import scree_plot
from satpred.data.edits import with_scales
from satpred.i18n import _, language, number
from satpred.study.survey.factors import Factors, factors_of, factors_section, scales_from
from satpred.study.survey.questionnaire import Questionnaire, analysed_sets
from satpred.ui import session, text, widgets
from satpred.ui.result_tables import show_finding, show_table

_HIDE_BELOW = (0.0, 0.3, 0.4, 0.5)


@lru_cache(2)
def _factors(
    survey: Questionnaire, count: int | None, without: frozenset[str], _language: str
) -> Factors:
    return factors_of(survey, analysed_sets(survey.recipe), count, without)


def factors_tab(survey: Questionnaire) -> None:
    scales = analysed_sets(survey.recipe)
    groups = {scale.items: scale.name for scale in scales if len(scales) > 1}
    singles = {(item,): survey.label(item) for scale in scales for item in scale.items}
    leaving, counting, hiding = st.columns([3, 1, 1])
    left_out = leaving.multiselect(
        _("Leave out of this analysis"),
        groups | singles,
        format_func=(groups | singles).__getitem__,
        placeholder=_("Nothing; choose the target's scale or a doubtful item"),
        key="factors-without",
        persist_state="session",
    )
    count = counting.number_input(
        _("Components"), 1, len(singles), None, placeholder=_("Automatic"), key="components"
    )
    with hiding:
        limits = {limit: number(limit) for limit in _HIDE_BELOW}
        hide_below = widgets.pick(_("Hide loadings under"), limits, 0.3, "hide-loadings")

    with st.spinner(_("Rotating the components")):
        found = _factors(survey, count, frozenset().union(*left_out), language())
    section = factors_section(survey, found, hide_below)
    *adequacy, variance, loadings = section.tables
    show_finding(section)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        text.section(_("Scree plot"))
        widgets.chart(scree_plot(found), variance.frame, "scree")
    with right:
        for table in adequacy:
            show_table(table, "kmo-bartlett")
        show_table(variance, "variance", short=True)
    show_table(loadings, "loadings")
    if not survey.recipe.scales and (made := scales_from(found)):
        st.button(
            _("Make scales of these components"),
            type="primary",
            on_click=session.save,
            args=(session.recipe_change(partial(with_scales, scales=made)),),
        )
