"""Every column at a glance, and one in detail."""

import pandas as pd
import streamlit as st

from satpred.charts.columns import distribution_chart
from satpred.charts.theme import BLUE
from satpred.data.recipe import Column
from satpred.data.summary import distribution, mean_of
from satpred.i18n import _, rounded
from satpred.study.columns import (
    bin_names,
    blanks_of,
    columns_table,
    sketch_bars,
    what_was_done,
)
from satpred.study.record import Data, Study
from satpred.study.table_summary import SKETCH_ROWS, cleaned_column, summary_of
from satpred.ui import text, widgets
from satpred.ui.data.column_controls import column_controls

_LISTING, _CHOSEN = "data-listing", "data-column"


def columns_tab(study: Study) -> None:
    data = study.data
    _listing(data)
    labels = {column.name: column.label for column in data.recipe.columns}
    first = next((column.name for column in data.recipe.features), None)
    with st.container(border=True):
        picture, controls = st.columns(2, gap="large")
        with picture:
            name = widgets.pick(_("Look at a column"), labels, first, _CHOSEN)
            column = data.recipe.column(name)
            _picture(data, column)
            text.bullets(what_was_done(data)[name])
        with controls:
            column_controls(data, column)


def _listing(data: Data) -> None:
    def follow_click() -> None:
        for row, _header in st.session_state[_LISTING].selection.cells:
            st.session_state[_CHOSEN] = data.recipe.names[row]

    frame = columns_table(data)
    frame[_("What was done")] = list(map(" · ".join, what_was_done(data, briefly=True).values()))
    shown = frame.copy()
    shown.insert(4, _("Distribution"), sketch_bars(data))
    looks = {
        _("Column"): st.column_config.TextColumn(width=240),
        _("Values"): st.column_config.TextColumn(width=140),
        _("What was done"): st.column_config.TextColumn(width=190),
        _("Distribution"): st.column_config.BarChartColumn(width=95, y_min=0, y_max=1, color=BLUE),
    }
    with st.container(gap=None):
        widgets.table(
            shown,
            key=_LISTING,
            height=min(len(frame), 7) * 30 + 38,
            row_height=30,
            column_config=looks,
            on_select=follow_click,
            selection_mode="single-cell",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if summary_of(data).rows_in_use > SKETCH_ROWS:
                text.aside(
                    _(
                        "Click a column to change it below. The small charts and the ranges come "
                        "from a random sample of {rows} rows.",
                        rows=SKETCH_ROWS,
                    )
                )
            else:
                text.aside(_("Click a column to change it below."))
            widgets.download_table(frame, "columns")


def _picture(data: Data, column: Column) -> None:
    values = cleaned_column(data, column.name)
    blanks, mean = blanks_of(data)[column.name], mean_of(values, column)
    counts = {"filled": len(values) - blanks, "blanks": blanks}
    if mean is None:
        text.aside(_("{filled} filled, {blanks} blank.", **counts))
    else:
        text.aside(_("{filled} filled, {blanks} blank; mean {mean}.", mean=rounded(mean), **counts))
    shape = distribution(values, column)
    if shape.counts:
        table = pd.DataFrame({_("Value"): bin_names(shape, column), _("Rows"): shape.counts})
        widgets.chart(distribution_chart(shape, column), table, "distribution")
