"""The heatmap, and the chart of the pair that is chosen in it."""

import streamlit as st

from satpred.arrays import Integers
from satpred.charts.correlations import MAPPED_COLUMNS, NAMED_COLUMNS, heatmap, whole_map
from satpred.charts.pairs import pair_chart
from satpred.i18n import _
from satpred.study.correlations.pair_views import pair_view
from satpred.study.correlations.pairs import Correlations, matrix_table, pair_sentence, pairs_table
from satpred.ui import session, text, widgets
from satpred.ui.correlations.clicks import clicked_positions
from satpred.ui.result_tables import show_table

_CLOSE_UP, _LISTED_PAIRS = 20, 100


def heatmap_tab(found: Correlations) -> None:
    labels = dict(enumerate(found.columns.labels))
    strongest = found.pairs[0].tolist() if len(found.pairs) else [0, 1]
    positions = found.order
    if len(labels) > NAMED_COLUMNS:
        _whole_map(found)
        start = 0 if found.columns.outcome else strongest[0]
        centre = widgets.pick(
            _("Zoom in on a column and its closest ties"), labels, start, session.widget_key("zoom")
        )
        positions = found.around(centre, _CLOSE_UP)
    _named_map(found, positions)

    text.section(_("One pair"))
    left, right = st.columns(2)
    with left:
        first = widgets.pick(_("Column"), labels, strongest[0], session.widget_key("pair-0"))
    with right:
        second = widgets.pick(_("Other column"), labels, strongest[1], session.widget_key("pair-1"))
    if first == second:
        text.note(_("Choose two different columns."))
    else:
        _pair(found, first, second, "pair")


def pairs_tab(found: Correlations) -> None:
    show_table(pairs_table(found, _LISTED_PAIRS))
    widgets.download_table(lambda: pairs_table(found).frame, "pairs", _("All pairs"), ".csv")


def _whole_map(found: Correlations) -> None:
    count = len(found.order)
    if count <= MAPPED_COLUMNS:
        said = _("All {n} columns. A block is a family of columns; point at it for names.", n=count)
    else:
        said = _(
            "The {shown} columns with the strongest ties, of {n}; point at a block for names.",
            shown=MAPPED_COLUMNS,
            n=count,
        )
    text.aside(said)
    widgets.chart(whole_map(found), lambda: matrix_table(found, found.order).frame, "all-columns")


def _named_map(found: Correlations, positions: Integers) -> None:
    def remember_click() -> None:
        st.session_state.clicked_pair = clicked_positions("correlations")

    text.aside(_("Columns that go together are neighbours. Click a cell to see its pair."))
    widgets.chart(
        heatmap(found, positions),
        lambda: matrix_table(found, positions).frame,
        "correlations",
        on_select=remember_click,
        selection_mode="points",
    )
    if pair := st.session_state.pop("clicked_pair", None):
        first, second = pair
        st.dialog(_("One pair"), width="large")(_pair)(found, first, second, "clicked-pair")


def _pair(found: Correlations, first: int, second: int, name: str) -> None:
    text.say(pair_sentence(found, first, second))
    if found.ties.n[first, second]:
        view = pair_view(found.columns, first, second)
        widgets.chart(pair_chart(view), view.table.frame, name)
        text.aside(" ".join(view.table.notes))
