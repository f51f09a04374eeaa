"""Charts as images, drawn by a browser that is already on this machine."""

import asyncio
import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from choreographer.browsers.chromium import Chromium
from choreographer.errors import BrowserClosedError, BrowserFailedError, ChannelClosedError
from kaleido import Kaleido
from kaleido.errors import JavascriptError, KaleidoError
from plotly.graph_objects import Figure

from satpred.errors import SatpredError
from satpred.i18n import _

WIDTH, SCALE = 760, 2
_JSON_ESCAPE = re.compile(r"\\(?:(?P<control>u00[01].|[bf])|.)")
_FAILURES = (
    BrowserClosedError,
    BrowserFailedError,
    ChannelClosedError,
    JavascriptError,
    KaleidoError,
    OSError,
)


class OfflineChromium(Chromium):
    """Kaleido's own flags leave the browser free to call its maker in the background."""

    def get_cli(self) -> Sequence[str]:
        return [
            *super().get_cli(),
            "--disable-background-networking",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]


def missing_browser() -> str:
    """Why no chart can be drawn for Word; empty where one can."""
    if Chromium.find_browser(skip_local=False):
        return ""
    return _(
        "Word gets tables in place of charts, because drawing them needs Chrome, Chromium or "
        "Edge on the computer that runs satpred; install one, or use the web page."
    )


def _drawable(figure: Figure) -> Any:
    """An image is made by way of SVG, which one control character in a header would spoil."""
    return json.loads(
        _JSON_ESCAPE.sub(lambda at: " " if at["control"] else at[0], figure.to_json())
    )


async def _draw(figures: Sequence[Figure]) -> list[bytes]:
    size = {"format": "png", "width": WIDTH, "scale": SCALE}
    async with Kaleido(mathjax=False, browser_cls=OfflineChromium, enable_extensions=False) as pen:
        return [
            await pen.calc_fig(_drawable(one), size | {"height": one.layout.height})
            for one in figures
        ]


def images(figures: Sequence[Figure]) -> list[bytes]:
    """PNG files, from one start of the browser."""
    if reason := missing_browser():
        raise SatpredError(reason)
    try:
        # On a thread of its own, since a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _draw(figures)).result()
    except _FAILURES as error:
        raise SatpredError(
            _(
                "Word gets tables in place of charts, because the browser failed to draw them; "
                "try again, or use the web page."
            )
        ) from error
