"""Result tables as plain HTML, in which long item texts wrap and which pastes into Word."""

import streamlit as st

from satpred.i18n import _
from satpred.study.result_table import ResultTable, Section
from satpred.study.sampled_rows import Coverage
from satpred.study.table_markup import table_markup
from satpred.ui import text, widgets

_MOST_CELLS = 6_000


def show_table(table: ResultTable, name: str | None = None, *, short: bool = False) -> None:
    """With a download, where it is given a name. A short table scrolls in a box."""
    rows = max(_MOST_CELLS // len(table.formats), 1)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text.section(table.title)
            if name:
                widgets.download_table(table.frame, name)
        _draw(table, rows, "sp-short" if short else "")
        cut = [_("The first {rows} rows; the download has all.", rows=rows)]
        if notes := [*table.notes, *cut * (len(table.frame) > rows)]:
            text.aside(" ".join(notes))


def show_listing(table: ResultTable) -> None:
    """People and their reasons, which wrap so that each can be read out in full."""
    _draw(table, len(table.frame), "sp-short sp-listing")


def show_finding(section: Section) -> None:
    text.say(section.finding)
    for said in section.advice:
        text.warn(said)


def sample_notice(coverage: Coverage, key: str) -> None:
    """Says that the figures are sampled, beside the switch `key` that turns sampling off."""
    if coverage.is_sample or st.session_state.get(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside(coverage.note or _("From all {rows} rows.", rows=coverage.total))
            st.toggle(_("Use every row (slower)"), key=key)


def _draw(table: ResultTable, rows: int, style: str) -> None:
    st.html(f'<div class="sp-table {style}" tabindex="0">{table_markup(table.head(rows))}</div>')
