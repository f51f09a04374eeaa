"""The controls that change one column."""

from collections.abc import Callable

import streamlit as st

from satpred.data import column_edits
from satpred.data.edits import with_role
from satpred.data.recipe import Column
from satpred.data.schema import Kind, Role
from satpred.i18n import _, ngettext
from satpred.study.columns import FILLS, KINDS, ROLES, outlier_count
from satpred.study.record import Data
from satpred.study.table_summary import cleaned_column
from satpred.ui import session, text
from satpred.ui.data.steps import apply, choice, switch


def column_controls(data: Data, column: Column) -> None:
    left, right = st.columns(2)
    with left:
        choice(_("Role"), ROLES, column.role, with_role, column.name)
    if column.derivation is None:
        with right:
            choice(_("Kind"), KINDS, column.kind, column_edits.with_kind, column.name)
        _doubts(data, column)
    if column.is_numeric and column.role is Role.FEATURE:
        _number_choices(data, column)
    if column.derivation is not None or column.kind is Kind.TEXT or column.role is Role.ID:
        return
    if column.levels:
        _form(_("Merge or rename answers"), _merge, column)
    if 1 < len(column.levels) <= column_edits.MAX_ORDINAL_LEVELS and column.kind is not Kind.MULTI:
        _form(_("Put the answers in order"), _reorder, column)
    _form(_("Mark values as missing"), _mark_missing, column)


def _form(title: str, draw: Callable[[Column], None], column: Column) -> None:
    key = session.widget_key(f"{draw.__name__}-{column.name}")
    with st.expander(title), st.form(key, border=False):
        draw(column)


def _doubts(data: Data, column: Column) -> None:
    name = column.name
    if column.kind is Kind.DATE and data.table.dates(name).doubtful:
        orders = {True: _("Day first"), False: _("Month first")}
        choice(_("Date order"), orders, column.day_first, column_edits.with_day_first, name)
    if (
        column.kind is Kind.NUMBER
        and (numbers := data.table.numbers(name, column.unit)).doubtful is not None
    ):
        formats = {True: _("The mark separates thousands"), False: _("The mark starts decimals")}
        chosen = numbers.are_thousands(column.typical)
        choice(_("Number format"), formats, chosen, column_edits.with_thousands, name)


def _number_choices(data: Data, column: Column) -> None:
    choice(_("Fill blanks with"), FILLS, column.fill, column_edits.with_fill, (column.name,))
    if column.kind is Kind.NUMBER:
        count = outlier_count(cleaned_column(data, column.name))
        label = ngettext("Cap outliers ({n} value)", "Cap outliers ({n} values)", count)
        switch(label, column.cap_outliers, column_edits.with_capping, (column.name,))


def _merge(column: Column) -> None:
    answers = st.multiselect(_("Answers"), column.levels, placeholder=_("Choose one or several"))
    name = st.text_input(_("New name"), placeholder=_("Leave empty to keep the first one's name"))
    if st.form_submit_button(_("Apply the name")):
        if answers:
            names = dict.fromkeys(answers, name.strip() or answers[0])
            apply(column_edits.with_answers_renamed, column.name, names)
        text.warn(_("Choose at least one answer."))


def _reorder(column: Column) -> None:
    text.aside(_("Pick the answers from low to high. Any that you skip follow in their old order."))
    first = st.multiselect(_("From low to high"), column.levels, placeholder=_("Lowest first"))
    with st.container(horizontal=True):
        if st.form_submit_button(_("Apply the order")):
            rest = [level for level in column.levels if level not in first]
            apply(column_edits.with_level_order, column.name, [*first, *rest])
        if st.form_submit_button(_("Reverse it")):
            apply(column_edits.with_level_order, column.name, column.levels[::-1])


def _mark_missing(column: Column) -> None:
    values = st.multiselect(
        _("Values that mean no answer"),
        list(dict.fromkeys((*column.missing, *column.levels))),
        column.missing,
        accept_new_options=True,
        placeholder=_("Choose or type a value"),
    )
    if st.form_submit_button(_("Treat as blank")):
        apply(column_edits.with_missing, column.name, values)
