"""The answers as given: diverging bars, the net promoter score, and gaps."""

import streamlit as st

from satpred.charts.survey import diverging_bars, gap_bars
from satpred.i18n import _
from satpred.study.survey.answers import answer_shares, answers_section
from satpred.study.survey.gaps import (
    Pairs,
    gaps_section,
    paired_in_order,
    proposed_pairs,
    service_gaps,
)
from satpred.study.survey.promoters import asks_to_recommend, promoter_items, promoters_section
from satpred.study.survey.questionnaire import Questionnaire, ungrouped_sets
from satpred.ui import text, widgets
from satpred.ui.result_tables import show_finding, show_table


def answers_tab(survey: Questionnaire) -> None:
    sets = {scale.name: scale for scale in (*survey.recipe.scales, *ungrouped_sets(survey.recipe))}
    name = st.selectbox(_("Scale"), sets, key="answers-scale", disabled=len(sets) == 1)
    shares = answer_shares(survey, sets[name])
    section = answers_section(survey, shares)
    show_finding(section)
    if len(shares.points):
        widgets.chart(diverging_bars(shares), section.tables[0].frame, "answers")
    show_table(section.tables[0])
    _promoters(survey)


def _promoters(survey: Questionnaire) -> None:
    """Shown unasked only for a question about recommending; any 0 to 10 item can be chosen."""
    if not (items := promoter_items(survey)):
        return
    st.divider()
    item = st.selectbox(
        _("Net promoter score of"),
        items,
        0 if asks_to_recommend(survey.recipe.column(items[0])) else None,
        survey.label,
        placeholder=_("Choose a 0 to 10 item"),
        key="promoter-item",
    )
    if item:
        section = promoters_section(survey, item)
        show_finding(section)
        show_table(section.tables[0], "net-promoter-score")


def gaps_tab(survey: Questionnaire) -> None:
    if not (pairs := _chosen_pairs(survey, proposed_pairs(survey.recipe))):
        text.note(
            _(
                "The headers show no pairs of expectation and perception. If two scales ask about "
                "the same things in the same order, choose them above."
            )
        )
        return
    found = service_gaps(survey, pairs)
    section = gaps_section(survey, found)
    show_finding(section)
    if found.items:
        widgets.chart(gap_bars(found), section.tables[0].frame, "gaps")
    for place, table in enumerate(section.tables):
        show_table(table, f"gaps-{place + 1}")


def _chosen_pairs(survey: Questionnaire, proposed: Pairs) -> Pairs:
    scales = {scale.name: scale for scale in survey.recipe.scales}
    placeholder = _("As the headers suggest") if proposed else _("Choose a scale")
    expected, perceived = (
        column.selectbox(label, scales, None, placeholder=placeholder)
        for column, label in zip(st.columns(2), (_("Expected"), _("Perceived")), strict=True)
    )
    if expected and perceived:
        return paired_in_order(scales[expected], scales[perceived])
    return proposed
