"""Shortening a label that is too long for its place."""

import re

# Only a few letters are gained or lost, so that a label without spaces is still cut.
_REST_OF_WORD = re.compile(r"\S{0,6}(?=\s)")


def elided(label: str, room: int) -> str:
    """Cut in the middle, between words, as the headers of one scale share their start."""
    if len(label) <= room:
        return label
    start, end = (
        rest.end() if (rest := _REST_OF_WORD.match(label, cut)) else cut
        for cut in (room // 3, len(label) - room * 2 // 3)
    )
    return f"{label[:start].rstrip()}…{label[end:].lstrip()}"
