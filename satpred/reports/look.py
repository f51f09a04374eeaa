"""The colours that the three formats share, and the dashboard's charts on white paper."""

from plotly.graph_objects import Figure

INK, MUTED, ACCENT, RULE = "#1D2730", "#5B6773", "#1F6FA3", "#DCE2E8"
TINT, WARNING_TINT, FLAGGED = "#F2F5F8", "#FCF1DA", "#B04A00"
FONT = "Arial"


def on_paper(figure: Figure) -> Figure:
    """A copy with what the dashboard's theme would otherwise supply."""
    axis = {"gridcolor": "#E9EDF1", "zerolinecolor": "#B8C1CA", "ticks": "", "automargin": True}
    theme = {
        "font": {"family": f"{FONT}, sans-serif", "size": 12, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": axis | {"title": {"standoff": 10}},
        "yaxis": axis | {"title": {"standoff": 10}, "ticklabelstandoff": 6},
    }
    copy = Figure(figure)
    copy.layout.template = {"layout": theme}
    return copy
