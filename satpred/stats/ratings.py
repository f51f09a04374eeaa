"""Summaries that surveys have of their own: the net promoter score and SERVQUAL gaps."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from satpred.arrays import Floats
from satpred.stats.collinearity import complete_rows


@dataclass(frozen=True)
class Promoters:
    """Shares of those who answered; the score and its 95% margin are in points of -100 to 100."""

    n: int
    detractors: float
    passives: float
    promoters: float
    score: float
    margin: float


@dataclass(frozen=True)
class Gap:
    """Perception minus expectation, with the paired t-test and its 95% margin."""

    n: int
    expected: float
    perceived: float
    gap: float
    margin: float
    p: float


def net_promoter(answers: Floats) -> Promoters:
    """From answers of 0 to 10, of which there is at least one: 9 and 10 promote, 0 to 6 detract."""
    answers = answers[~np.isnan(answers)]
    promoters, detractors = float((answers >= 9).mean()), float((answers <= 6).mean())
    net = promoters - detractors
    error = np.sqrt((promoters + detractors - net**2) / len(answers))
    margin = float(100 * special.ndtri(0.975) * error)
    return Promoters(
        len(answers), detractors, 1 - promoters - detractors, promoters, 100 * net, margin
    )


def service_gap(expected: Floats, perceived: Floats) -> Gap:
    """On the rows that have both; figures that too few rows leave undefined are NaN."""
    from scipy.stats import ttest_rel

    rows = complete_rows(np.column_stack([expected, perceived]))
    before, after = map(float, rows.mean(axis=0)) if len(rows) else (np.nan, np.nan)
    margin = p = np.nan
    if len(rows) > 1 and np.ptp(rows[:, 1] - rows[:, 0]) > 1e-9:
        test = ttest_rel(rows[:, 1], rows[:, 0])
        margin, p = float(test.confidence_interval().high) - (after - before), float(test.pvalue)
    return Gap(len(rows), before, after, after - before, margin, p)
