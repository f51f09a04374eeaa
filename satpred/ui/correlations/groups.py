"""What goes with the target, and any column compared between groups."""

from dataclasses import replace

import streamlit as st

from satpred.charts.correlations import target_ranking
from satpred.charts.pairs import breakdown_chart
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.correlations.breakdown import (
    break_down,
    breakdown_sentence,
    breakdown_table,
    difference_text,
    extremes_sentence,
    shown_answers,
)
from satpred.study.correlations.columns import Columns
from satpred.study.correlations.pairs import Correlations, target_table
from satpred.study.result_table import ResultTable
from satpred.ui import session, text, widgets
from satpred.ui.correlations.clicks import clicked_positions
from satpred.ui.result_tables import show_table


def target_tab(found: Correlations) -> None:
    if not len(found.ranking):
        text.note(_("No column has enough rows with the target to be compared with it."))
        return
    table, key = target_table(found), session.widget_key("target-by")

    def follow_click() -> None:
        for position in clicked_positions("with-target"):
            st.session_state[key] = position

    ranking, detail = st.columns(2, gap="medium")
    with ranking:
        chart = target_ranking(found)
        widgets.chart(
            chart, table.frame, "with-target", on_select=follow_click, selection_mode="points"
        )
    with detail:
        options = {int(position): found.columns.labels[position] for position in found.ranking}
        column = widgets.pick(_("The target for each answer of"), options, None, key)
        _breakdown(found.columns, 0, column, None, "target-by-answer")
    show_table(table, "ranking", short=True)


def groups_tab(found: Correlations) -> None:
    columns = found.columns
    labels = dict(enumerate(columns.labels))
    numbers = (position for position in labels if not columns.fields[position].is_category)
    what, by, which = st.columns([2, 2, 1])
    with what:
        start = 0 if columns.outcome else next(numbers, 0)
        value = widgets.pick(_("Compare"), labels, start, session.widget_key("compare"))
    others = {position: label for position, label in labels.items() if position != value}
    with by:
        start = found.closest_category(value)
        group = widgets.pick(_("Between the groups of"), others, start, session.widget_key("by"))
    answer = None
    if answers := shown_answers(columns, value):
        answer = which.selectbox(_("Share of"), answers, key=session.widget_key(f"share-{value}"))
    if table := _breakdown(columns, value, group, answer, "groups"):
        show_table(replace(table, notes=()))


def _breakdown(
    columns: Columns, value: int, group: int, answer: str | None, name: str
) -> ResultTable | None:
    try:
        found = break_down(columns, value, group, answer)
    except SatpredError as reason:
        text.note(reason)
        return None
    table = breakdown_table(found)
    text.say(f"{breakdown_sentence(found)} {extremes_sentence(found)}")
    widgets.chart(breakdown_chart(found), table.frame, name)
    text.aside(_("Lines are 95% intervals. {test}", test=difference_text(found.difference)))
    return table
