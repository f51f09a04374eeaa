"""Charts of a questionnaire: its answers, gaps, scree and regression effects."""

import numpy as np
import plotly.graph_objects as go
from plotly.colors import find_intermediate_color, hex_to_rgb, label_rgb

from satpred.arrays import Floats
from satpred.charts import theme
from satpred.i18n import _, number
from satpred.stats.regression import LinearFit
from satpred.study.result_table import SIGNIFICANCE
from satpred.study.survey.analysis import SurveyAnalysis
from satpred.study.survey.answers import AnswerShares
from satpred.study.survey.factors import Factors
from satpred.study.survey.gaps import Gaps
from satpred.study.survey.regression import Regression

_LABEL_WIDTH = 46
_PALE = (214, 219, 224)


def survey_charts(analysis: SurveyAnalysis) -> dict[str, go.Figure]:
    """Every chart that the analysis has, by title, in the order of its steps."""
    charts = {
        _("Answers: {scale}", scale=shares.name): diverging_bars(shares)
        for shares in analysis.answers
        if len(shares.points)
    }
    if analysis.gaps and analysis.gaps.items:
        charts[_("Gaps by item")] = gap_bars(analysis.gaps)
    if analysis.factors:
        charts[_("Scree plot")] = scree_plot(analysis.factors)
    if analysis.regression:
        charts[_("Coefficients")] = effects_chart(analysis.regression)
    return charts


def diverging_bars(found: AnswerShares) -> go.Figure:
    """Low answers go left and high ones right; the middle answer straddles the axis."""
    labels = theme.tick_labels(found.labels, _LABEL_WIDTH)
    sides = np.sign(found.points - found.middle)
    left = found.shares @ ((1 - sides) / 2)
    starts = found.shares.cumsum(axis=1) - found.shares - left[:, None]
    reach = np.abs(found.points - found.middle)
    bars = [
        go.Bar(
            name=theme.plain(name),
            y=labels,
            x=shares,
            base=start,
            orientation="h",
            marker_color=_shade(int(side), distance / max(reach.max(), 1)),
            text=[number(share, ".0%") if share >= 0.07 else "" for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            customdata=shares,
            hovertemplate="%{y}<br>%{fullData.name}: %{customdata:.1%}<extra></extra>",
        )
        for name, shares, start, side, distance in zip(
            found.point_names, found.shares.T, starts.T, sides, reach, strict=True
        )
    ]
    ticks = np.linspace(-1, 1, 9)
    return theme.figure(
        *bars,
        barmode="overlay",
        height=theme.bar_height(len(labels), 36),
        legend={"x": 1, "xanchor": "right", "itemclick": False, "itemdoubleclick": False},
        xaxis={"tickvals": ticks, "ticktext": [number(abs(tick), ".0%") for tick in ticks]},
        yaxis={"type": "category", "autorange": "reversed"},
    )


def _shade(side: int, depth: float) -> str:
    """Opaque, so that Plotly can choose a text colour that reads on it in both themes."""
    full = hex_to_rgb(theme.BAD if side < 0 else theme.GOOD)
    return str(label_rgb(tuple(map(round, find_intermediate_color(_PALE, full, depth)))))


def gap_bars(found: Gaps) -> go.Figure:
    labels, gaps = zip(*found.items, strict=True)
    bars = go.Bar(
        y=theme.tick_labels(labels, _LABEL_WIDTH),
        x=[gap.gap for gap in gaps],
        orientation="h",
        error_x={"array": [gap.margin for gap in gaps], "color": theme.NEUTRAL, "width": 0},
        marker_color=[theme.BAD if gap.gap < 0 else theme.GOOD for gap in gaps],
        hovertemplate="%{y}<br>%{x:+.2f}<extra></extra>",
    )
    return theme.figure(
        bars,
        height=theme.bar_height(len(labels), 32),
        xaxis={"title": _("Perception minus expectation"), "side": "top"},
        yaxis={"type": "category", "autorange": "reversed"},
    )


def scree_plot(found: Factors) -> go.Figure:
    sizes, kept = found.components.eigenvalues, found.components.loadings.shape[1]
    line = go.Scatter(
        x=np.arange(len(sizes)) + 1,
        y=sizes,
        mode="lines+markers",
        line={"color": theme.NEUTRAL, "width": 1.5},
        marker={"size": 8, "color": [theme.BLUE] * kept + [theme.NEUTRAL] * (len(sizes) - kept)},
        hovertemplate="%{x}: %{y:.3f}<extra></extra>",
    )
    chart = theme.figure(
        line,
        height=300,
        xaxis={"title": _("Component"), "zeroline": False, "dtick": 1 if len(sizes) < 15 else None},
        yaxis={"title": _("Eigenvalue"), "rangemode": "tozero"},
    )
    return chart.add_hline(
        1,
        line={"dash": "dot", "color": theme.VERMILION, "width": 1},
        annotation_text=_("Eigenvalue 1"),
    )


def effects_chart(found: Regression) -> go.Figure:
    effect, low, high = found.effects
    is_linear = isinstance(found.fit, LinearFit)
    labels = np.array(theme.tick_labels(found.predictors, _LABEL_WIDTH))
    clear = found.fit.terms.p[1:] < SIGNIFICANCE
    kinds = (
        (_("More than chance"), theme.BLUE, clear),
        (_("Could be chance"), theme.NEUTRAL, ~clear),
    )
    dots = [
        _dots(name, colour, labels[among], effect[among], low[among], high[among])
        for name, colour, among in kinds
        if among.any()
    ]
    title = (
        _("Beta, with its 95% interval") if is_linear else _("Odds ratio, with its 95% interval")
    )
    chart = theme.figure(
        *dots,
        height=theme.bar_height(len(labels), 36) + 20,
        showlegend=True,
        xaxis={"title": title, "type": "linear" if is_linear else "log", "zeroline": False},
        yaxis={
            "type": "category",
            "categoryorder": "array",
            "categoryarray": labels[np.argsort(effect)],
        },
    )
    return chart.add_vline(0 if is_linear else 1, line={"color": theme.NEUTRAL, "width": 1})


def _dots(
    name: str, colour: str, labels: np.ndarray, effect: Floats, low: Floats, high: Floats
) -> go.Scatter:
    return go.Scatter(
        name=name,
        y=labels,
        x=effect,
        mode="markers",
        marker={"size": 11, "color": colour},
        error_x={"array": high - effect, "arrayminus": effect - low, "width": 0, "color": colour},
        hovertemplate="%{y}<br>%{x:.3f}<extra></extra>",
    )
