"""Turning reverse-worded items round."""

from collections.abc import Collection, Sequence

import pandas as pd

from satpred.data.recipe import Column


def oriented(items: Sequence[tuple[Column, pd.Series]], flipped: Collection[str]) -> pd.DataFrame:
    """A column per item, a flipped one as lowest + highest - answer.

    The ends are the whole scale's, and it starts at 1 or below even if nobody went that low.
    They come from the recipe, so a later file is flipped alike.
    """
    scores = [1.0, *(score for item, _given in items for score in item.scores)]
    ends = min(scores) + max(scores)
    return pd.DataFrame(
        {item.name: ends - given if item.name in flipped else given for item, given in items}
    )
