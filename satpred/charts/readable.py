"""A tree drawn from left to right, and a linear model's coefficients."""

from dataclasses import dataclass, field

import pandas as pd
import plotly.graph_objects as go

from satpred.charts import theme
from satpred.data.schema import Field, Outcome
from satpred.i18n import _, ngettext
from satpred.study.readable import Node, worded_prediction, worded_test

MOST_ENDS = 40
MOST_COEFFICIENTS = 25


@dataclass
class _Layout:
    places: list[tuple[Node, int, float]] = field(default_factory=list)
    elbows: list[tuple[float | None, float | None]] = field(default_factory=list)
    ends: int = 0

    def place(self, node: Node, depth: int, deepest: int) -> float:
        below = [self.place(one, depth + 1, deepest) for one in node.children if depth < deepest]
        height = (below[0] + below[-1]) / 2 if below else float(self.ends)
        self.ends += not below
        self.places.append((node, depth, height))
        for child in below:
            turn = depth + 0.5
            self.elbows += [(depth, height), (turn, height), (turn, child), (depth + 1, child)]
            self.elbows.append((None, None))
        return height


def _layout(root: Node, deepest: int) -> _Layout:
    layout = _Layout()
    layout.place(root, 0, deepest)
    return layout if layout.ends <= MOST_ENDS or deepest == 1 else _layout(root, deepest - 1)


def tree_chart(
    root: Node, fields: tuple[Field, ...], outcome: Outcome, deepest: int = 3
) -> go.Figure:
    """The top of the tree. A node that is worse than the whole table has the bad colour."""
    layout = _layout(root, deepest)
    overall = outcome.focus(root.prediction[None])[0]
    notes, colours, hovers = [], [], []
    for node, depth, height in layout.places:
        label, asked = (_("Everyone"), "") if node.test is None else worded_test(node.test, fields)
        rows = ngettext("{n} row", "{n} rows", round(node.rows))
        result = f"{worded_prediction(node, outcome)} · {rows}"
        more = " …" if node.children and depth == max(place[1] for place in layout.places) else ""
        worse = outcome.bad_sign * (outcome.focus(node.prediction[None])[0] - overall) > 0
        colours.append(theme.GREY if node is root else theme.BAD if worse else theme.GOOD)
        hovers.append(f"{theme.wrapped(f'{label} {asked}', 60, 6)}<br>{theme.plain(result)}")
        lines = [f"<b>{theme.wrapped(label, 36, 1)}</b>", theme.wrapped(asked, 36, 1)]
        notes.append(
            {
                "x": depth,
                "y": height,
                "text": "<br>".join([*filter(None, lines), theme.wrapped(result + more, 40, 1)]),
                "showarrow": False,
                "bgcolor": "#F4F6F8",
                "font": {"size": 11, "color": "#1D2730"},
                "bordercolor": colours[-1],
                "borderwidth": 2,
                "borderpad": 4,
                "hovertext": hovers[-1],
            }
        )
    x, y = zip(*layout.elbows, strict=True) if layout.elbows else ((), ())
    line = {"color": theme.GREY, "width": 1}
    levels = max(depth for _node, depth, _height in layout.places)
    return theme.figure(
        go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip"),
        annotations=notes,
        height=40 + 66 * layout.ends,
        margin_t=4,
        xaxis={"visible": False, "range": [-0.4, levels + 0.55]},
        yaxis={"visible": False, "range": [layout.ends - 0.4, -0.6]},
    )


def coefficients_chart(coefficients: pd.DataFrame, outcome: Outcome) -> go.Figure:
    shown = coefficients.head(MOST_COEFFICIENTS)
    bars = go.Bar(
        x=shown["scaled"],
        y=theme.tick_labels(shown["input"], 60, 1),
        orientation="h",
        marker_color=[
            theme.BAD if size * outcome.bad_sign > 0 else theme.GOOD for size in shown["scaled"]
        ],
        hovertemplate="%{y}: %{x:.3g}<extra></extra>",
    )
    return theme.figure(
        bars,
        height=theme.bar_height(len(shown), 22),
        margin_t=4,
        xaxis_title=_("Coefficient of the scaled input"),
        yaxis={"type": "category", "autorange": "reversed"},
    )
