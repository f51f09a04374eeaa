"""The models side by side: scores, training time, tuning, and the cost of fewer fields."""

import pandas as pd
import plotly.graph_objects as go

from satpred.charts import theme
from satpred.i18n import _, number
from satpred.study.results import Results
from satpred.validation.metrics import Metric

# Related models share a hue. Every chart also names its models, so colour never stands alone.
_COLOURS = {
    "baseline": theme.GREY,
    "blend": theme.BLUE,
    "lightgbm": theme.GREEN,
    "lightgbm_random": "#5CC4A4",
    "adaboost": "#7A9A3A",
    "random_forest": theme.ORANGE,
    "extra_trees": "#F0BC5E",
    "cart": "#C9A96A",
    "c45": "#A67C2E",
    "id3": "#D8C34A",
    "linear": theme.PINK,
    "additive": "#C2558B",
    "lasso": "#A45A9C",
    "ridge": "#DDA5C6",
    "perceptron": "#8E7CC3",
    "svm": theme.SKY,
    "svm_linear": "#8CCDEF",
    "svm_poly": "#4F9DA6",
    "neural_net": theme.VERMILION,
    "knn": "#A0705A",
}


def model_colour(key: str) -> str:
    return _COLOURS.get(key, theme.GREY)


def _bars(
    results: Results, title: str, values: list[float], texts: list[str], named: bool, reach: float
) -> go.Figure:
    bars = go.Bar(
        x=values,
        y=[results.title(key) for key in results.ranked],
        orientation="h",
        marker_color=[model_colour(key) for key in results.ranked],
        customdata=texts,
        hovertemplate="%{y}: %{customdata}<extra></extra>",
    )
    # Figures stand in a column of their own, clear of the interval whiskers.
    figures = go.Scatter(
        x=[reach * 1.03] * len(values),
        y=bars.y,
        text=texts,
        mode="text",
        textposition="middle right",
        hoverinfo="skip",
    )
    return theme.figure(
        bars,
        figures,
        title={"text": title, "font_size": 14, "x": 0, "xref": "paper"},
        height=theme.bar_height(len(values), 24),
        showlegend=False,
        xaxis={
            "range": [min(0, *values), reach * 1.35],
            "showticklabels": False,
            "showgrid": False,
        },
        yaxis={
            "autorange": "reversed",
            "showticklabels": named,
            "showgrid": False,
            "type": "category",
        },
    )


def metric_bars(results: Results, metric: Metric, named: bool = True) -> go.Figure:
    scores = [results.records[key].scores.cv[metric.key] for key in results.ranked]
    title = (
        _("{metric}, higher is better", metric=metric.name)
        if metric.higher_is_better
        else _("{metric}, lower is better", metric=metric.name)
    )
    values = [score.value for score in scores]
    reach = max(abs(score.high) for score in scores) or 1
    figure = _bars(results, title, values, [metric.text(value) for value in values], named, reach)
    figure.data[0].error_x = {
        "array": [score.high - score.value for score in scores],
        "arrayminus": [score.value - score.low for score in scores],
        "color": "#5F6B76",
        "thickness": 1.2,
        "width": 3,
    }
    return figure


def time_bars(results: Results, named: bool = True) -> go.Figure:
    seconds = [results.records[key].seconds for key in results.ranked]
    texts = [number(value, ",.2f") for value in seconds]
    return _bars(results, _("Training time, seconds"), seconds, texts, named, max(seconds) or 1)


def score_against_time(results: Results) -> go.Figure:
    metric = results.metric
    points = [
        go.Scatter(
            x=[max(results.records[key].seconds, 0.001)],
            y=[results.records[key].scores.cv[metric.key].value],
            name=results.title(key),
            mode="markers",
            marker={"color": model_colour(key), "size": 13, "symbol": rank % 5},
            hovertemplate="%{fullData.name}: %{y:.4g}; %{x:.2f} s<extra></extra>",
        )
        for rank, key in enumerate(results.ranked)
    ]
    return theme.figure(
        *points,
        height=420,
        legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"},
        xaxis={"title": _("Training time, seconds"), "type": "log", "dtick": 1},
        yaxis={
            "title": str(metric.name),
            "autorange": True if metric.higher_is_better else "reversed",
        },
    )


def tuning_curve(table: pd.DataFrame, key: str) -> go.Figure:
    setting, loss = table.columns
    table = table.sort_values(setting)
    line = go.Scatter(
        x=[number(value) for value in table[setting]],
        y=table[loss],
        mode="lines+markers",
        line_color=model_colour(key),
    )
    return theme.figure(
        line, height=280, xaxis={"title": setting, "type": "category"}, yaxis_title=loss
    )


def field_cost_curve(table: pd.DataFrame, key: str, metric: Metric) -> go.Figure:
    line = go.Scatter(
        x=[number(count) for count in table["fields"]],
        y=table["value"],
        error_y={
            "array": table["high"] - table["value"],
            "arrayminus": table["value"] - table["low"],
            "thickness": 1.2,
        },
        mode="lines+markers",
        line_color=model_colour(key),
    )
    return theme.figure(
        line, xaxis={"title": _("Fields kept"), "type": "category"}, yaxis_title=str(metric.name)
    )
