"""Two columns against each other: points, boxes, a grid of shares, or a mean per group."""

import numpy as np
import plotly.graph_objects as go

from satpred.charts import theme
from satpred.charts.correlations import cell_figure
from satpred.i18n import _, number
from satpred.study.correlations.breakdown import Breakdown
from satpred.study.correlations.pair_views import Boxes, Counts, Points


def pair_chart(view: Points | Boxes | Counts) -> go.Figure:
    if isinstance(view, Points):
        return _points(view)
    return _boxes(view) if isinstance(view, Boxes) else _shares(view)


def breakdown_chart(found: Breakdown) -> go.Figure:
    means = found.means
    dots = go.Scatter(
        x=means.mean,
        y=theme.tick_labels(found.names, 26),
        mode="markers+text",
        marker={"size": 11, "color": theme.BLUE},
        error_x={
            "array": means.high - means.mean,
            "arrayminus": means.mean - means.low,
            "width": 0,
        },
        text=[number(mean, found.format) for mean in means.mean],
        textposition="top center",
        cliponaxis=False,
        customdata=means.n,
        hovertemplate="%{y}<br>%{text}, n = %{customdata:,}<extra></extra>",
    )
    # The wide interval of a tiny group would squeeze all the others into a corner.
    ends = np.r_[means.mean, means.low[found.sizeable], means.high[found.sizeable]]
    ends = ends if found.answer is None else np.r_[ends, 0]
    room = 0.12 * (np.ptp(ends) or 1)
    chart = theme.figure(
        dots,
        height=theme.bar_height(len(found.names), 40) + 20,
        xaxis={
            "title": theme.wrapped(found.measure, 60),
            "tickformat": "~%" if found.answer else "",
            "range": [ends.min() - room * (0.3 if found.answer else 1), ends.max() + room],
            "zeroline": False,
        },
        yaxis={"type": "category", "range": [len(found.names) - 0.5, -0.8]},
    )
    return chart.add_vline(
        found.overall,
        line={"dash": "dot", "color": theme.NEUTRAL, "width": 1},
        annotation_text=_("All rows: {value}", value=number(found.overall, found.format)),
        annotation_position="top",
    )


def _points(view: Points) -> go.Figure:
    marker = {"size": 6, "color": theme.BLUE, "opacity": 0.7 if len(view.x) < 300 else 0.35}
    across, up = (theme.axis_of(values.dtype.kind == "M") for values in (view.x, view.y))
    return theme.figure(
        go.Scatter(x=view.x, y=view.y, mode="markers", marker=marker, hoverinfo="x+y"),
        height=400,
        xaxis={"title": theme.wrapped(view.labels[0], 70), "zeroline": False, **across},
        yaxis={"title": theme.wrapped(view.labels[1], 44), "zeroline": False, **up},
    )


def _boxes(view: Boxes) -> go.Figure:
    marks = ("lowerfence", "q1", "median", "q3", "upperfence")
    boxes = go.Box(
        y=theme.tick_labels(view.names, 26),
        orientation="h",
        marker_color=theme.BLUE,
        hoverinfo="x",
        **{
            mark: view.percentiles[step] for mark, step in zip(marks, view.percentiles, strict=True)
        },
    )
    is_date = view.percentiles[50].dtype.kind == "M"
    return theme.figure(
        boxes,
        height=max(theme.bar_height(len(view.names), 36), 300),
        xaxis={
            "title": theme.wrapped(view.labels[1], 70),
            **theme.axis_of(is_date),
            "zeroline": False,
        },
        yaxis=_answer_axis(view.labels[0], 34) | {"autorange": "reversed"},
    )


def _shares(view: Counts) -> go.Figure:
    grid = go.Heatmap(
        z=view.counts / view.counts.sum(axis=1, keepdims=True),
        x=theme.tick_labels(view.across, 16, 3),
        y=theme.tick_labels(view.down, 26),
        customdata=view.counts,
        zmin=0,
        colorscale=theme.SEQUENTIAL,
        colorbar={"title": _("Share of the row"), "thickness": 10, "tickformat": ".0%"},
        xgap=2,
        ygap=2,
        hovertemplate="%{y}<br>%{x}<br>%{z:.1%}, n = %{customdata:,}<extra></extra>",
    )
    # Text of its own, as a heatmap picks black or white without regard to see-through colours.
    figures = go.Scatter(
        x=[name for _row in grid.y for name in grid.x],
        y=[name for name in grid.y for _column in grid.x],
        text=[cell_figure(number(share, ".0%"), share / grid.z.max()) for share in grid.z.ravel()],
        mode="text",
        hoverinfo="skip",
    )
    return theme.figure(
        grid,
        figures,
        height=max(theme.bar_height(len(view.down), 36) + 40, 300),
        showlegend=False,
        xaxis=_answer_axis(view.labels[1], 70) | {"range": [-0.5, len(view.across) - 0.5]},
        yaxis=_answer_axis(view.labels[0], 34) | {"range": [len(view.down) - 0.5, -0.5]},
    )


def _answer_axis(title: str, width: int) -> dict[str, object]:
    return {"type": "category", "title": theme.wrapped(title, width), "showgrid": False}
