"""Charts as images, drawn by a browser that is already on this machine."""

import asyncio
import json
import logging
import os
import re
from collections.abc import Awaitable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from choreographer.browsers.chromium import Chromium
from kaleido import Kaleido
from plotly.graph_objects import Figure

from satpred.errors import SatpredError
from satpred.i18n import _

WIDTH, SCALE = 760, 2
PATIENCE = 30
"""Seconds for the browser to start, and then for each chart."""
CLOSING_PATIENCE = 3
_JSON_ESCAPE = re.compile(r"\\(?:(?P<control>u00[01].|[bf])|.)")

log = logging.getLogger(__name__)
# Or Python prints its warnings beside the sentence that says the same.
logging.getLogger("choreographer").addHandler(logging.NullHandler())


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
    if found := Chromium.find_browser(skip_local=False):
        if Path(found).is_file() and os.access(found, os.X_OK):
            return ""
        return _(
            "Word gets tables in place of charts, because the variable BROWSER_PATH names no "
            "program; set it to Chrome, Chromium or Edge, or remove it."
        )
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
    pen = Kaleido(timeout=None, mathjax=False, browser_cls=OfflineChromium, enable_extensions=False)
    drawn = []
    try:
        await _answer(pen.open(), PATIENCE)
        for one in figures:
            drawing = pen.calc_fig(_drawable(one), size | {"height": one.layout.height})
            drawn.append(await _answer(drawing, PATIENCE))
    finally:
        # Interrupted, `close` stops asking the browser to end, and kills it.
        with suppress(TimeoutError):
            await _answer(pen.close(), CLOSING_PATIENCE)
    return drawn


async def _answer[Answer](asked: Awaitable[Answer], seconds: float) -> Answer:
    try:
        async with asyncio.timeout(seconds) as limit:
            return await asked
    except Exception as error:
        # Kaleido takes an interruption for a browser that has closed.
        if limit.expired():
            raise TimeoutError from error
        raise


def images(figures: Sequence[Figure]) -> list[bytes]:
    """PNG files, from one start of the browser."""
    if reason := missing_browser():
        raise SatpredError(reason)
    try:
        # On a thread of its own, since a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _draw(figures)).result()
    except TimeoutError as error:
        raise SatpredError(
            _(
                "Word gets tables in place of charts, because the browser did not answer within "
                "{seconds} seconds; try again, or use the web page.",
                seconds=PATIENCE,
            )
        ) from error
    # A browser fails in more ways than Kaleido has names for, and none should cost the report.
    except Exception as error:
        log.debug("Drawing failed", exc_info=error)
        raise SatpredError(
            _(
                "Word gets tables in place of charts, because the browser failed to draw them; "
                "try again, or use the web page."
            )
        ) from error
