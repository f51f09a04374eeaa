"""The tables behind the diagnostic charts, all from out-of-fold predictions."""

import numpy as np
import pandas as pd

from satpred.arrays import Flags, Floats, Integers
from satpred.validation.metrics import Scored

MOST_POINTS = 300


def confusion(scored: Scored) -> Integers:
    """Counts with a row per actual class and a column per predicted class."""
    classes = scored.predictions.shape[1]
    cells = scored.truth.astype(np.int64) * classes + scored.decided
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def threshold_sweep(actual: Flags, probability: Floats) -> pd.DataFrame:
    """What flagging every row from a threshold up gives, for at most `MOST_POINTS` thresholds."""
    thresholds, level = np.unique(-probability, return_inverse=True)
    flagged, hits = np.bincount(level).cumsum(), np.bincount(level, actual).cumsum()
    events = max(hits[-1], 1)
    sweep = pd.DataFrame(
        {
            "threshold": -thresholds,
            "flagged": flagged / len(actual),
            "recall": hits / events,
            "false_alarms": (flagged - hits) / max(len(actual) - events, 1),
            "precision": hits / flagged,
            "lift": hits / flagged / (events / len(actual)),
        }
    )
    shown = np.unique(np.linspace(0, len(sweep) - 1, MOST_POINTS).round().astype(int))
    return sweep.iloc[shown].reset_index(drop=True)


def calibration(actual: Flags, probability: Floats, bins: int = 10) -> pd.DataFrame:
    """The mean predicted and the observed rate, in bins of about equal size."""
    edges = np.unique(np.quantile(probability, np.linspace(0, 1, bins + 1)[1:-1]))
    rows = pd.DataFrame({"predicted": probability, "observed": actual})
    by_bin = rows.groupby(np.searchsorted(edges, probability))
    return by_bin.mean().assign(rows=by_bin.size()).reset_index(drop=True)
