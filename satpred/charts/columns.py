"""One column's distribution."""

import numpy as np
import plotly.graph_objects as go

from satpred.charts.theme import BLUE, axis_of, bar_height, figure, plain, tick_labels
from satpred.data.recipe import Column
from satpred.data.schema import Kind
from satpred.data.summary import Distribution
from satpred.i18n import _
from satpred.study.columns import bin_names

MOST_BARS = 15
_DAY_MILLISECONDS = 86_400_000


def distribution_chart(shape: Distribution, column: Column) -> go.Figure:
    return _histogram(shape, column) if shape.edges else _answer_bars(shape, column)


def _histogram(shape: Distribution, column: Column) -> go.Figure:
    is_date = column.kind is Kind.DATE
    edges = np.array(shape.edges) * (_DAY_MILLISECONDS if is_date else 1)
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=shape.counts,
        customdata=[plain(name) for name in bin_names(shape, column)],
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
        marker_color=BLUE,
    )
    return figure(
        bars,
        height=300,
        bargap=0.06,
        margin={"t": 12},
        xaxis={**axis_of(is_date), "showgrid": False, "zeroline": False},
        yaxis={"title": _("Rows")},
    )


def _answer_bars(shape: Distribution, column: Column) -> go.Figure:
    """An ordinal in its own order; other answers commonest first."""
    counts = np.array(shape.counts, dtype=int)
    ordered = column.kind is Kind.ORDINAL
    shown = np.arange(len(counts)) if ordered else np.argsort(-counts, kind="stable")[:MOST_BARS]
    bars = go.Bar(
        x=counts[shown],
        y=tick_labels((shape.answers[place] for place in shown), width=30),
        orientation="h",
        texttemplate="%{x:,}",
        textposition="outside",
        cliponaxis=False,
        hovertemplate="%{y}: %{x:,}<extra></extra>",
        marker_color=BLUE,
    )
    title = _("Rows")
    if len(shown) < len(counts):
        title = _("Rows, for the {shown} commonest of {all}", shown=len(shown), all=len(counts))
    return figure(
        bars,
        height=bar_height(len(shown)),
        margin={"t": 12, "r": 44},
        xaxis={"title": title},
        yaxis={"type": "category", "autorange": "reversed", "ticklabelstandoff": 6},
    )
