"""The synthetic samples, as DataFrames."""

import pandas as pd

from satpred.api.sources import SAMPLE_TITLE
from satpred.data.samples.catalogue import SAMPLES
from satpred.errors import SatpredError
from satpred.i18n import _


def sample(name: str, rows: int | None = None, seed: int = 0) -> pd.DataFrame:
    """A synthetic table: `irrigation`, `fibre` or `employees`."""
    if name not in SAMPLES:
        raise SatpredError(
            _(
                "There is no sample “{name}”; choose from {names}.",
                name=name,
                names=", ".join(SAMPLES),
            )
        )
    frame = SAMPLES[name].generate(seed=seed, rows=rows)
    frame.attrs[SAMPLE_TITLE] = str(SAMPLES[name].title)
    return frame
