"""One palette and one layout for every chart, in light and dark."""

import html
import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

from satpred.i18n import language, separators
from satpred.study.elision import elided

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#2B83BA", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY = "#56B4E9", "#CC79A7", "#8C96A0"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PINK, GREY)
GOOD, BAD, NEUTRAL = BLUE, VERMILION, GREY
DIVERGING = ((0.0, BAD), (0.5, "rgba(140,150,160,0.12)"), (1.0, GOOD))
SEQUENTIAL = ((0.0, "rgba(43,131,186,0.06)"), (1.0, BLUE))
PLOT_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def plain(text: object) -> str:
    """Users' text, made literal for Plotly, which obeys some HTML and `%{...}` in templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def wrapped(text: object, width: int = 38, lines: int = 2) -> str:
    """`plain`, broken into lines. Too long a text loses its middle."""
    shown = words = " ".join(str(text).split())
    room = min(width * lines, len(words)) - 1
    while len(broken := textwrap.wrap(shown, width)) > lines:
        shown, room = elided(words, room), room - 3
    return "<br>".join(map(plain, broken))


def tick_labels(texts: Iterable[object], width: int = 38, lines: int = 2) -> list[str]:
    """`wrapped` labels for a category axis, kept distinct so that no two bars merge."""
    seen: Counter[str] = Counter()
    labels = []
    for text in texts:
        label = wrapped(text, width, lines)
        labels.append(label + "\u200b" * seen[label])
        seen[label] += 1
    return labels


def axis_of(is_date: bool) -> dict[str, str]:
    """For numbers or dates. Plotly names the months in English only, so others get figures."""
    if not is_date:
        return {"type": "linear"}
    return {"type": "date", "tickformat": "" if language() == "en" else "%d/%m/%Y"}


def bar_height(bars: int, each: int = 30) -> int:
    return 90 + each * max(bars, 3)


def figure(*traces: Any, **layout: Any) -> go.Figure:
    """A figure in the house style. Backgrounds and text colours are left to the page's theme."""
    house = {
        "template": "none",
        "colorway": PALETTE,
        "separators": separators(),
        "height": 360,
        "margin": {"l": 8, "r": 16, "t": 36, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
        "xaxis": {"automargin": True},
        "yaxis": {"automargin": True},
    }
    return go.Figure(data=list(traces), layout=house).update_layout(**layout)
