"""The correlation heatmap, and the columns ranked by their tie to the target."""

import numpy as np
import plotly.graph_objects as go

from satpred.arrays import Integers
from satpred.charts import theme
from satpred.i18n import _, number
from satpred.study.correlations.pairs import Correlations
from satpred.study.result_table import SIGNIFICANCE

NAMED_COLUMNS = 32
"""As many columns as a heatmap can name on a laptop's screen."""
# Keeps the whole map under 2 MB.
MAPPED_COLUMNS = 320
_NUMBERED_COLUMNS, _NAMED_ROWS = 22, 60
# Without a colour for the clicked figure, Plotly fades all the others beyond reading.
_SELECTED = {"textfont": {"color": theme.ORANGE}}


def heatmap(found: Correlations, positions: Integers) -> go.Figure:
    """Rows carry a number and a name, and columns the number alone, so long headers stay level.

    Each cell's `customdata` is its pair of positions.
    """
    size = len(positions)
    values = found.ties.value[np.ix_(positions, positions)]
    labels = [found.columns.labels[position] for position in positions]
    down, across = np.nonzero(~np.isnan(values) & ~np.eye(size, dtype=bool))
    hover_names = [theme.wrapped(label, 60) for label in labels]
    measures = found.measures(positions[down], positions[across])
    counts = found.ties.n[positions[down], positions[across]]
    # Plotly reports no clicks on a heatmap, so each cell gets an unseen marker.
    cells = go.Scatter(
        x=across,
        y=down,
        mode="markers+text" if size <= _NUMBERED_COLUMNS else "markers",
        marker={"symbol": "square", "size": 16, "color": "rgba(0,0,0,0)"},
        text=[cell_figure(number(value, ".2f"), abs(value)) for value in values[down, across]],
        textfont={"size": 11},
        selected=_SELECTED,
        customdata=np.column_stack([positions[down], positions[across]]).tolist(),
        hovertext=[
            f"{hover_names[row]}<br>{hover_names[column]}<br>"
            f"<b>{measure} {number(values[row, column], '.2f')}</b>, n = {number(n, ',')}"
            for row, column, measure, n in zip(down, across, measures, counts, strict=True)
        ],
        hoverinfo="text",
    )
    places = list(range(size))
    axis = {"tickvals": places, "showgrid": False, "zeroline": False, "fixedrange": True}
    return theme.figure(
        *_colours(found, positions, xgap=1, ygap=1, hoverinfo="skip"),
        cells,
        height=80 + size * (34 if size <= 12 else 24 if size <= _NUMBERED_COLUMNS else 19),
        showlegend=False,
        xaxis=axis
        | {
            "ticktext": [str(place + 1) for place in places],
            "tickangle": 0,
            "side": "top",
            "range": [-0.5, size - 0.5],
        },
        yaxis=axis
        | {
            "ticktext": [
                f"{theme.wrapped(label, 54, 1)}  <b>{place + 1}</b>"
                for place, label in enumerate(labels)
            ],
            "range": [size - 0.5, -0.5],
        },
    )


def whole_map(found: Correlations) -> go.Figure:
    """Blocks show the clusters. Rows are named while they fit, and then one in every few."""
    strongest = np.nan_to_num(np.abs(found.ties.value - np.eye(len(found.order)))).max(axis=0)
    shown = found.order[np.isin(found.order, np.argsort(-strongest)[:MAPPED_COLUMNS])]
    names = theme.tick_labels((found.columns.labels[position] for position in shown), 60)
    step = -(-len(shown) // _NAMED_ROWS)
    beside = [theme.wrapped(found.columns.labels[position], 48, 1) for position in shown[::step]]
    axis = {"type": "category", "showgrid": False}
    return theme.figure(
        *_colours(
            found,
            shown,
            x=names,
            y=names,
            hovertemplate="%{y}<br>%{x}<br><b>%{z:.2f}</b><extra></extra>",
        ),
        height=max(20 + 14 * len(beside), 400),
        margin={"t": 8},
        xaxis=axis | {"showticklabels": False, "automargin": False},
        yaxis=axis
        | {
            "autorange": "reversed",
            "tickvals": names[::step],
            "ticktext": beside,
            "tickfont": {"size": 11},
        },
    )


def target_ranking(found: Correlations, most: int = 15) -> go.Figure:
    """Each bar's `customdata` is its column's position."""
    shown = found.ranking[:most]
    names = np.array(theme.tick_labels(found.columns.labels[position] for position in shown))
    strength = np.abs(found.ties.value[0, shown])
    clear, direction = found.corrected_p[0, shown] < SIGNIFICANCE, found.bad_direction[shown]
    kinds = (
        (_("Higher is worse"), theme.BAD, clear & (direction > 0)),
        (_("Higher is better"), theme.GOOD, clear & (direction < 0)),
        (_("Depends on the answer"), theme.GREEN, clear & (direction == 0)),
        (_("Could be chance"), theme.NEUTRAL, ~clear),
    )
    bars = [
        go.Bar(
            name=name,
            x=strength[among],
            y=names[among],
            customdata=shown[among, None].tolist(),
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:.2f}",
            textposition="outside",
            selected=_SELECTED,
            unselected={"marker": {"opacity": 0.6}},
            cliponaxis=False,
            hovertext=list(found.measures(0, shown[among])),
            hovertemplate="%{y}<br>%{hovertext} %{x:.3f}<extra></extra>",
        )
        for name, colour, among in kinds
        if among.any()
    ]
    return theme.figure(
        *bars,
        height=theme.bar_height(len(shown), 32),
        barmode="overlay",
        showlegend=True,
        legend={"x": 1, "xanchor": "right"},
        xaxis={
            "title": _("Strength of the tie, from 0 to 1"),
            "range": [0, 1.12 * strength.max(initial=0.1)],
        },
        yaxis={"type": "category", "categoryorder": "array", "categoryarray": names[::-1]},
    )


def cell_figure(text: str, depth: float) -> str:
    """White on a deeply coloured cell; otherwise the theme's own text colour."""
    return f'<span style="color:white">{text}</span>' if depth > 0.7 else text


def _colours(found: Correlations, positions: Integers, **style: object) -> list[go.Heatmap]:
    """A tie with a category has no sign, so it gets a colour of its own."""
    values = found.ties.value[np.ix_(positions, positions)].astype(np.float32)
    np.fill_diagonal(values, np.nan)
    is_category = found.columns.is_category[positions]
    unsigned = is_category[:, None] | is_category
    kinds = (
        (_("Numbers"), ~unsigned, -1, theme.DIVERGING),
        (_("Categories"), unsigned, 0, ((0, theme.DIVERGING[1][1]), (1, theme.GREEN))),
    )
    shown = [kind for kind in kinds if np.isfinite(values[kind[1]]).any()]
    bar = {"thickness": 10, "outlinewidth": 0, "len": 0.48, "yanchor": "top"}
    return [
        go.Heatmap(
            z=np.where(among, values, np.nan),
            zmin=lowest,
            zmax=1,
            colorscale=colours,
            colorbar=bar | {"y": 1 - place / 2, "title": {"text": name, "font": {"size": 12}}},
            hoverongaps=False,
            **style,
        )
        for place, (name, among, lowest, colours) in enumerate(shown)
    ]
