"""Which rows are used, and how all numbers are prepared."""

import datetime

import streamlit as st

from satpred.data import column_edits, edits
from satpred.data.recipe import Column, Recipe, RowFilter
from satpred.data.schema import Kind, Role
from satpred.data.table import quoted
from satpred.i18n import _
from satpred.study.columns import FILLS, SCALINGS, findings_of, value_text
from satpred.study.record import Data, Study
from satpred.study.table_summary import summary_of
from satpred.ui import session, text, widgets
from satpred.ui.data.steps import apply, choice, switch

_EPOCH = datetime.date(1970, 1, 1)
_ABOUT_ROWS = ("rows_filtered", "repeats_dropped", "copies", "same_answers", "shared_id")


def rows_tab(study: Study) -> None:
    data, recipe = study.data, study.data.recipe
    kept, rows = summary_of(data).rows_in_use, len(data.table)
    text.say(_("{kept} of the {rows} rows are in use.", kept=kept, rows=rows))
    text.bullets(found.message for found in findings_of(data) if found.code in _ABOUT_ROWS)
    left, right = st.columns(2, border=True)
    with left:
        text.section(_("Filter rows"))
        _filters(recipe)
        _new_filter(data)
    with right:
        text.section(_("Repeats"))
        label = _("Drop rows that repeat another, whatever their ID")
        switch(label, recipe.drop_repeats, edits.with_repeats_dropped)
        label = _("Keep copies, and rows with one ID, in one fold")
        switch(label, recipe.keep_together, edits.with_rows_kept_together)
        text.section(_("All numbers"))
        _numbers(recipe)


def _numbers(recipe: Recipe) -> None:
    choice(_("Scale numbers"), SCALINGS, recipe.scaling, edits.with_scaling)
    if numeric := [column for column in recipe.features if column.is_numeric]:
        fills = {column.fill for column in numeric}
        options: dict[object, object] = {} if len(fills) == 1 else {"": _("As set for each column")}
        options.update(FILLS.items())
        chosen = fills.pop() if len(fills) == 1 else ""
        names = tuple(column.name for column in numeric)
        choice(_("Fill all blanks with"), options, chosen, column_edits.with_fill, names)
    if measured := [column for column in numeric if column.kind is Kind.NUMBER]:
        capped = all(column.cap_outliers for column in measured)
        names = tuple(column.name for column in measured)
        switch(_("Cap outliers in all numbers"), capped, column_edits.with_capping, names)
    text.aside(_("Each fold learns the values for these from its own training rows."))


def _filters(recipe: Recipe) -> None:
    for rule in recipe.filters:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(_worded(rule, recipe.column(rule.column)))
            if st.button(_("Remove"), key=f"unfilter-{rule.column}", icon=":material/close:"):
                apply(edits.without_filter, rule.column)


def _worded(rule: RowFilter, column: Column) -> str:
    if rule.levels:
        return _("“{column}” is {answers}", column=column.label, answers=quoted(rule.levels))
    low, high = (None if end is None else value_text(column, end) for end in (rule.low, rule.high))
    if low and high:
        return _("“{column}” is from {low} to {high}", column=column.label, low=low, high=high)
    if low:
        return _("“{column}” is {low} or more", column=column.label, low=low)
    if high:
        return _("“{column}” is {high} or less", column=column.label, high=high)
    return _("“{column}” is filled", column=column.label)


def _new_filter(data: Data) -> None:
    labels = {
        column.name: column.label
        for column in data.recipe.columns
        if column.kind is not Kind.TEXT and column.role is not Role.ID and not column.unfit
    }
    if not labels:
        return
    column = data.recipe.column(widgets.pick(_("Keep rows by"), labels, None, "filter-column"))
    with st.form(session.widget_key(f"filter-{column.name}"), border=False):
        levels: list[str] = []
        low = high = None
        if column.levels:
            levels = st.multiselect(
                _("Answers to keep"), column.levels, placeholder=_("Choose one or several")
            )
        else:
            left, right = st.columns(2)
            with left:
                low = _end(_("From"), column)
            with right:
                high = _end(_("To"), column)
        keep_blanks = st.checkbox(_("Keep rows where it is blank"))
        if st.form_submit_button(_("Apply the filter")):
            apply(edits.with_filter, RowFilter(column.name, tuple(levels), low, high, keep_blanks))


def _end(label: str, column: Column) -> float | None:
    if column.kind is not Kind.DATE:
        return st.number_input(label, value=None, step=1.0, format="%g")
    earliest, latest = datetime.date(1900, 1, 1), datetime.date(2200, 1, 1)
    chosen = st.date_input(label, None, earliest, latest, format="DD/MM/YYYY")
    return None if chosen is None else float((chosen - _EPOCH).days)
