"""Features that repeat each other, each with a button that leaves it out."""

import streamlit as st

from satpred.data.edits import with_role
from satpred.data.schema import Role
from satpred.errors import SatpredError
from satpred.i18n import _, number
from satpred.study.correlations.columns import Columns
from satpred.study.correlations.overlap import (
    duplicates_sentence,
    inflation,
    inflation_table,
    near_duplicates,
)
from satpred.study.correlations.pairs import Correlations
from satpred.ui import session, text
from satpred.ui.result_tables import show_table

_LISTED = 12


def overlap_tab(found: Correlations) -> None:
    duplicates, inflated = st.columns(2, gap="large")
    with duplicates:
        _duplicates(found)
    with inflated:
        _inflation(found.columns)


def _duplicates(found: Correlations) -> None:
    pairs = near_duplicates(found)
    text.section(_("Near-duplicates"))
    text.say(duplicates_sentence(pairs))
    for first, second in pairs[:_LISTED]:
        with st.container(border=True, gap="xsmall"):
            value = number(found.ties.value[first, second], ".3f")
            text.aside(f"{found.measures(first, second)[0]} {value}")
            for position in (first, second):
                _leave_out_row(found.columns, position, f"{first}-{second}-{position}")
    if len(pairs):
        text.aside(_("Keep the more detailed of the two. The Data page brings a column back."))


def _inflation(columns: Columns) -> None:
    try:
        found = inflation(columns)
    except SatpredError as reason:
        text.note(reason)
        return
    show_table(inflation_table(columns, found), "vif", short=True)
    if len(found.high):
        with st.container(border=True, gap="xsmall"):
            text.aside(_("Leave out one at a time: the others' VIF falls with it."))
            for position in found.high[:_LISTED]:
                _leave_out_row(columns, position, f"vif-{position}")


def _leave_out_row(columns: Columns, position: int, key: str) -> None:
    name = columns.fields[position].column
    leave_out = session.recipe_change(
        lambda table, recipe: with_role(table, recipe, name, Role.EXCLUDED)
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(columns.labels[position])
        st.button(_("Leave out"), key=f"leave-{key}", on_click=session.save, args=(leave_out,))
