"""Importance, effect curves and the importance-performance map."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from satpred.charts import theme
from satpred.data.schema import Kind
from satpred.explain.effects import GOOD_RATING
from satpred.explain.importance import HITS_NEEDED, REFITS, Driver
from satpred.i18n import _, number
from satpred.study.insights.drivers import Curve
from satpred.study.insights.priorities import MapPoint

MOST_BARS = 15
LABELLED_POINTS = 6
_GAP = 0.025
# Characters on a line above a bar, and the most of them that its direction may take.
_LINE, _DIRECTION = 70, 36


def direction_colour(curve: Curve | None) -> str:
    if curve is None or not curve.good_way:
        return theme.ORANGE if curve and curve.field.is_category else theme.NEUTRAL
    if curve.is_contradicted:
        return theme.NEUTRAL
    return theme.GOOD if curve.good_way > 0 else theme.BAD


def leading_chart(drivers: Sequence[Driver], curves: Mapping[int, Curve]) -> go.Figure:
    """For managers: each bar under its name, with its direction in words and no axis to read."""
    found = [curves.get(driver.field) for driver in drivers]
    longest = max(driver.permutation for driver in drivers)
    each = int(np.clip(380 // len(drivers), 46, 72))
    bars = go.Bar(
        x=[driver.permutation / longest for driver in drivers],
        y=list(range(len(drivers))),
        orientation="h",
        width=13 / each,
        marker={"color": [direction_colour(curve) for curve in found], "cornerradius": 4},
        hovertext=[theme.wrapped(curve.sentence if curve else "", 60, 6) for curve in found],
        hoverinfo="text",
    )
    above = {"showarrow": False, "yanchor": "bottom", "yshift": 8, "xref": "paper", "borderpad": 0}
    notes = []
    for place, (driver, curve) in enumerate(zip(drivers, found, strict=True)):
        direction = curve.direction if curve else ""
        way = theme.wrapped(direction, _DIRECTION, 1)
        room = _LINE - min(len(direction), _DIRECTION)
        name = f"<b>{theme.wrapped(driver.label, room, 1)}</b>"
        notes.append({**above, "y": place, "x": 0, "xanchor": "left", "text": name})
        notes.append({**above, "y": place, "x": 1, "xanchor": "right", "text": way})
    return theme.figure(
        bars,
        annotations=notes,
        height=8 + each * len(drivers),
        font={"size": 14},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis={"visible": False, "range": [len(drivers) - 0.7, -0.75], "fixedrange": True},
    )


def _whiskers(drivers: Sequence[Driver]) -> dict[str, object]:
    return {
        "array": [driver.high - driver.permutation for driver in drivers],
        "arrayminus": [driver.permutation - driver.low for driver in drivers],
        "thickness": 1.2,
        "width": 2,
        "color": theme.ORANGE,
    }


def _panels(
    drivers: Sequence[Driver], strong: list[bool], panels: list[tuple[str, Sequence[object], str]]
) -> go.Figure:
    """Side by side on one axis of names. The first panel is permutation, with its interval."""
    labels = theme.tick_labels((driver.label for driver in drivers), 32)
    chart = theme.figure(
        height=theme.bar_height(len(drivers), 32),
        showlegend=False,
        yaxis={"type": "category", "autorange": "reversed"},
    )
    edges = np.cumsum([0, 1.5, *[1] * (len(panels) - 1)]) / (len(panels) + 0.5)
    for place, (title, values, spec) in enumerate(panels, 1):
        chart.add_bar(
            x=values,
            y=labels,
            xaxis=f"x{place}",
            orientation="h",
            marker_color=[theme.BLUE if one else theme.NEUTRAL for one in strong],
            error_x=_whiskers(drivers) if place == 1 else None,
            hovertemplate=f"%{{y}}<br>{title}: %{{x:{spec}}}<extra></extra>",
        )
        domain = [edges[place - 1] + _GAP * (place > 1), edges[place] - _GAP / 2]
        axis = {"domain": domain, "anchor": "y", "nticks": 4, "zeroline": True, "automargin": True}
        chart.update_layout({f"xaxis{place}": axis | {"tickformat": "~%" if "%" in spec else ""}})
        chart.add_annotation(
            text=f"<b>{title}</b>",
            x=domain[0],
            y=1,
            xref="paper",
            yref="paper",
            xanchor="left",
            yanchor="bottom",
            showarrow=False,
        )
    return chart


def importance_chart(drivers: Sequence[Driver], most: int = MOST_BARS) -> go.Figure:
    """The three measures beside plain correlation; grey marks what does not beat the shadows."""
    drivers = drivers[:most]
    chart = _panels(
        drivers,
        [driver.beats_noise for driver in drivers],
        [
            (_("Permutation"), [driver.permutation for driver in drivers], ".3f"),
            (_("Impurity"), [driver.impurity for driver in drivers], ".1%"),
            (_("Shadow test"), [driver.hits for driver in drivers], "d"),
            (_("Correlation"), [driver.pearson for driver in drivers], ".2f"),
        ],
    )
    chart.update_layout(xaxis3={"range": [0, REFITS], "tickvals": [0, HITS_NEEDED]})
    needed = {"x0": HITS_NEEDED - 0.5, "x1": HITS_NEEDED - 0.5, "y0": 0, "y1": 1}
    line = {"dash": "dot", "color": theme.ORANGE, "width": 1.5}
    return chart.add_shape(type="line", xref="x3", yref="paper", line=line, **needed)


def scales_chart(scales: Sequence[Driver]) -> go.Figure:
    scales = scales[:MOST_BARS]
    panels: list[tuple[str, Sequence[object], str]] = [
        (_("Permutation"), [scale.permutation for scale in scales], ".3f"),
        (_("Impurity"), [scale.impurity for scale in scales], ".1%"),
    ]
    return _panels(scales, [scale.low > 0 for scale in scales], panels)


def effect_chart(curve: Curve, limits: tuple[float, float] | None = None) -> go.Figure:
    """`limits` gives several curves one scale, so that a weak effect looks weak."""
    values, measure, field = curve.effect.curve, curve.measure, curve.field
    is_number = field.kind is Kind.NUMBER
    width = max(48 // len(values), 8)
    line = go.Scatter(
        x=curve.profile.points if is_number else theme.tick_labels(curve.answers, width, 3),
        y=values,
        mode=("markers" if field.is_category else "lines+markers") + "+text" * (len(values) < 8),
        text=[measure.text(value) for value in values],
        textposition="top center",
        cliponaxis=False,
        line={"color": theme.BLUE, "width": 2.5},
        marker={"size": 6 + 14 * np.sqrt(curve.profile.point_shares), "opacity": 1},
        customdata=[
            f"{theme.plain(answer)} ({number(share, '.0%')})"
            for answer, share in zip(curve.answers, curve.profile.point_shares, strict=True)
        ],
        hovertemplate="%{customdata}<br>%{text}<extra></extra>",
    )
    low, high = limits or (min(values), max(values))
    room = 0.15 * (high - low) or 0.01
    return theme.figure(
        line,
        height=260,
        margin={"t": 8},
        xaxis={"type": "linear" if is_number else "category", "zeroline": False},
        yaxis={
            "title": measure.brief,
            "range": [low - room, high + room],
            "tickformat": "" if measure.outcome.is_score else "~%",
            "zeroline": False,
        },
    )


def priority_map(points: Sequence[MapPoint]) -> go.Figure:
    """What matters much and fares badly lies top left. Numbers are places in the list."""
    points = sorted(points, key=lambda point: -(point.rank or len(points)))
    across, up = np.array([(point.performance, point.importance**0.5) for point in points]).T
    leads = [point.rank is not None and point.rank <= LABELLED_POINTS for point in points]
    dots = go.Scatter(
        x=across,
        y=up,
        mode="markers+text",
        text=[str(point.rank) if lead else "" for point, lead in zip(points, leads, strict=True)],
        textfont={"color": "white", "weight": "bold"},
        marker={
            "size": [24 if lead else 9 for lead in leads],
            "color": [theme.BLUE if lead else theme.NEUTRAL for lead in leads],
            "opacity": 0.92,
            "line": {"width": 0},
        },
        hovertext=[theme.wrapped(point.label, 50, 3) for point in points],
        hovertemplate="%{hovertext}<br>%{x:.0%}<extra></extra>",
    )
    middle, level, top = GOOD_RATING, up.mean(), 1.2 * up.max() or 1
    left, right = min(*across, middle - 0.1) - 0.05, max(*across, middle + 0.1) + 0.05
    chart = theme.figure(
        dots,
        height=400,
        margin={"t": 8},
        xaxis={"title": _("Performance today"), "tickformat": ".0%", "range": [left, right]},
        yaxis={
            "title": _("Importance (square-root scale)"),
            "range": [-0.1 * top, top],
            "showticklabels": False,
        },
    )
    chart.update_xaxes(showgrid=False, zeroline=False).update_yaxes(showgrid=False, zeroline=False)
    shade = {"fillcolor": theme.BAD, "opacity": 0.1, "line_width": 0, "layer": "below"}
    chart.add_shape(type="rect", x0=left, x1=middle, y0=level, y1=top, **shade)
    rule = {"dash": "dot", "color": theme.NEUTRAL, "width": 1}
    chart.add_shape(type="line", x0=middle, x1=middle, y0=-top, y1=top, line=rule, layer="below")
    chart.add_shape(type="line", x0=left, x1=right, y0=level, y1=level, line=rule, layer="below")
    corners = (
        _("Matters, fares badly"),
        _("Matters, keep it up"),
        _("Can wait"),
        _("Fine as it is"),
    )
    for words, (x, y) in zip(corners, ((0, 1), (1, 1), (0, 0), (1, 0)), strict=True):
        chart.add_annotation(
            text=words, x=x, y=y, xref="paper", yref="paper", showarrow=False, opacity=0.75
        )
    return chart
