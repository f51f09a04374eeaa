"""A record's reasons, the profit curve, and the target by category and over time."""

import plotly.graph_objects as go

from satpred.charts import theme
from satpred.explain.profit import Payoff
from satpred.i18n import _, number
from satpred.study.insights.contacts import curve_points
from satpred.study.insights.segments import Comparison
from satpred.study.insights.what_if import Waterfall
from satpred.study.insights.wording import Measure

MOST_ANSWERS = 15
_DOTTED = {"dash": "dot", "color": theme.NEUTRAL, "width": 1}


def _ticks(measure: Measure) -> str:
    return "" if measure.outcome.is_score else "~%"


def waterfall_chart(found: Waterfall) -> go.Figure:
    measure, levels = found.measure, found.levels
    up, down = (theme.BAD, theme.GOOD) if measure.outcome.bad_sign > 0 else (theme.GOOD, theme.BAD)
    room = 0.18 * (max(levels) - min(levels)) or 0.05
    base = min(levels) - room if measure.outcome.is_score else 0
    steps = go.Waterfall(
        orientation="h",
        base=base,
        measure=["absolute", *["relative"] * len(found.parts), "total"],
        y=theme.tick_labels([_("Average record"), *found.labels, _("This record")], 36),
        x=[found.start - base, *found.parts, 0],
        text=[
            measure.text(found.start),
            *map(measure.amount, found.parts),
            measure.text(found.end),
        ],
        textposition="outside",
        cliponaxis=False,
        increasing={"marker": {"color": up}},
        decreasing={"marker": {"color": down}},
        totals={"marker": {"color": theme.NEUTRAL}},
        connector={"line": _DOTTED},
        hoverinfo="y+text",
    )
    return theme.figure(
        steps,
        height=40 + 31 * (len(found.parts) + 2),
        margin={"t": 4},
        xaxis={"tickformat": _ticks(measure), "range": [base, max(levels) + room]},
        yaxis={"type": "category", "autorange": "reversed"},
    )


def payoff_chart(found: Payoff) -> go.Figure:
    points = curve_points(found)
    values = found.kept if found.profit is None else found.profit
    title = _("Expected to be kept") if found.profit is None else _("Expected profit")
    curve = go.Scatter(
        x=points,
        y=values[points],
        mode="lines",
        line={"color": theme.BLUE, "width": 2.5},
        hovertemplate="%{x:,}: %{y:,.0f}<extra></extra>",
    )
    cut = go.Scatter(
        x=[found.cut],
        y=[values[found.cut]],
        mode="markers+text",
        text=[_("Stop at {rows}", rows=found.cut)],
        textposition="top right",
        cliponaxis=False,
        marker={"size": 12, "color": theme.ORANGE},
        hoverinfo="text",
    )
    axes = {"xaxis": {"title": _("Contacts"), "tickformat": ","}, "yaxis": {"title": title}}
    return theme.figure(curve, cut, showlegend=False, **axes)


def _intervals(found: Comparison, shown: slice) -> dict[str, object]:
    means = found.means
    above, below = (means.high - means.mean)[shown], (means.mean - means.low)[shown]
    return {"array": above, "arrayminus": below, "width": 0, "color": theme.NEUTRAL}


def ranking_chart(found: Comparison, chosen: str | None = None) -> go.Figure:
    """The worst answers, each with its count and interval; `chosen` stands out."""
    shown, measure = slice(MOST_ANSWERS), found.measure
    names, values = found.names[shown], found.means.mean[shown]
    counted = zip(theme.tick_labels(names, 34, 1), found.means.n, strict=False)
    dots = go.Scatter(
        x=values,
        y=[f"{name}  (n = {number(int(n), ',')})" for name, n in counted],
        mode="markers+text",
        marker={
            "size": 11,
            "color": [theme.ORANGE if name == chosen else theme.BLUE for name in names],
        },
        error_x=_intervals(found, shown),
        text=[measure.text(value) for value in values],
        textposition="top center",
        cliponaxis=False,
        hoverinfo="y+text",
    )
    chart = theme.figure(
        dots,
        height=60 + 38 * len(names),
        margin={"t": 20},
        xaxis={"tickformat": _ticks(measure), "zeroline": False},
        yaxis={"type": "category", "range": [len(names) - 0.5, -0.8], "showgrid": False},
    )
    overall = _("All: {value}", value=measure.text(found.overall))
    return chart.add_vline(
        found.overall, line=_DOTTED, annotation_text=overall, annotation_position="top"
    )


def trend_chart(found: Comparison) -> go.Figure:
    line = go.Scatter(
        x=theme.tick_labels(found.names, 20, 1),
        y=found.means.mean,
        mode="lines+markers",
        line={"color": theme.BLUE, "width": 2.5},
        error_y=_intervals(found, slice(None)),
        text=[found.measure.text(value) for value in found.means.mean],
        customdata=found.means.n,
        hovertemplate="%{x}<br>%{text}, n = %{customdata:,}<extra></extra>",
    )
    return theme.figure(
        line,
        height=260,
        margin={"t": 12},
        xaxis={"type": "category", "nticks": 8},
        yaxis={"tickformat": _ticks(found.measure), "zeroline": False},
    )
