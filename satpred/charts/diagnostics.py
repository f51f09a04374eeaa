"""Where a model is right and wrong: confusion, curves, and predicted against actual."""

import pandas as pd
import plotly.graph_objects as go

from satpred.charts import theme
from satpred.charts.leaderboard import model_colour
from satpred.i18n import _
from satpred.study.results import Results

_DASHES = ("solid", "dash", "dot", "dashdot")
_SHARE = {"tickformat": ".0%", "range": [0, 1.02]}


def _reference(x: tuple[float, float], y: tuple[float, float]) -> go.Scatter:
    line = {"color": theme.GREY, "dash": "dot", "width": 1}
    return go.Scatter(x=x, y=y, mode="lines", line=line, showlegend=False, hoverinfo="skip")


def confusion_chart(counts: pd.DataFrame) -> go.Figure:
    """Shaded by share of the actual class, so that a rare class shows as clearly as any."""
    labels = theme.tick_labels(counts.index, 16)
    cells = go.Heatmap(
        z=counts.div(counts.sum(axis=1).clip(lower=1), axis=0).to_numpy(),
        text=counts.to_numpy(),
        x=labels,
        y=labels,
        zmin=0,
        zmax=1.8,
        xgap=2,
        ygap=2,
        colorscale=theme.SEQUENTIAL,
        showscale=False,
        hovertemplate="%{y} → %{x}: %{text:,} (%{z:.0%})<extra></extra>",
    )
    # A heatmap's own figures are coloured as if for a white page; these follow the theme.
    figures = go.Scatter(
        x=labels * len(labels),
        y=[label for label in labels for _across in labels],
        text=counts.to_numpy().ravel().tolist(),
        mode="text",
        texttemplate="%{text:,}",
        textfont={"size": 15 if len(labels) < 5 else 10, "weight": 600},
        hoverinfo="skip",
    )
    return theme.figure(
        cells,
        figures,
        showlegend=False,
        height=max(230, 90 + 34 * len(labels)),
        margin_t=4,
        xaxis={"title": _("Predicted"), "type": "category", "showgrid": False},
        yaxis={
            "title": _("Actual"),
            "type": "category",
            "autorange": "reversed",
            "showgrid": False,
        },
    )


def _lines(
    results: Results, table: pd.DataFrame, x: str, y: str, mode: str = "lines"
) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=rows[x],
            y=rows[y],
            name=results.title(key),
            mode=mode,
            line={"color": model_colour(key), "dash": _DASHES[at % len(_DASHES)]},
            showlegend=True,
        )
        for at, (key, rows) in enumerate(table.groupby("key", sort=False))
    ]


def roc_chart(results: Results, sweep: pd.DataFrame) -> go.Figure:
    origins = pd.DataFrame({"key": sweep["key"].unique(), "false_alarms": 0.0, "recall": 0.0})
    return theme.figure(
        *_lines(results, pd.concat([origins, sweep]), "false_alarms", "recall"),
        _reference((0, 1), (0, 1)),
        xaxis={"title": _("False alarms (1 − specificity)"), **_SHARE},
        yaxis={"title": _("Recall"), **_SHARE},
    )


def precision_recall_chart(results: Results, sweep: pd.DataFrame) -> go.Figure:
    rate = sweep["precision"].iloc[-1]
    return theme.figure(
        *_lines(results, sweep, "recall", "precision"),
        _reference((0, 1), (rate, rate)),
        xaxis={"title": _("Recall"), **_SHARE},
        yaxis={"title": _("Precision"), **_SHARE},
    )


def lift_chart(results: Results, sweep: pd.DataFrame) -> go.Figure:
    return theme.figure(
        *_lines(results, sweep, "flagged", "lift"),
        _reference((0, 1), (1, 1)),
        xaxis={"title": _("Share of rows, riskiest first"), **_SHARE},
        yaxis={"title": _("Times the overall rate"), "rangemode": "tozero"},
    )


def calibration_chart(results: Results, bins: pd.DataFrame) -> go.Figure:
    return theme.figure(
        *_lines(results, bins, "predicted", "observed", "lines+markers"),
        _reference((0, 1), (0, 1)),
        xaxis={"title": _("Predicted probability"), **_SHARE},
        yaxis={"title": _("Observed rate"), **_SHARE},
    )


def _cloud(rows: pd.DataFrame, key: str, y: str, title: str, slope: int) -> go.Figure:
    marker = {"color": model_colour(key), "size": 6, "opacity": 0.45}
    low, high = rows["predicted"].min(), rows["predicted"].max()
    return theme.figure(
        go.Scatter(x=rows["predicted"], y=rows[y], mode="markers", marker=marker, name=""),
        _reference((low, high), (low * slope, high * slope)),
        height=290,
        margin_t=8,
        showlegend=False,
        xaxis_title=_("Predicted"),
        yaxis_title=title,
    )


def predicted_against_actual(rows: pd.DataFrame, key: str) -> go.Figure:
    return _cloud(rows, key, "actual", _("Actual"), slope=1)


def residuals_chart(rows: pd.DataFrame, key: str) -> go.Figure:
    return _cloud(rows, key, "residual", _("Actual minus predicted"), slope=0)
