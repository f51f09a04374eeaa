"""Whether the items of a scale measure one thing."""

from dataclasses import dataclass

import numpy as np

from satpred.arrays import Flags, Floats
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.stats.collinearity import SINGULAR, complete_rows, varies
from satpred.stats.correlation import MIN_ROWS


@dataclass(frozen=True)
class Reliability:
    """Arrays have an entry per item. It is NaN for a constant item, which is left out as SPSS
    leaves it out, and for the alpha of the one item that deleting from two would leave."""

    n: int
    alpha: float
    constant: Flags
    mean_if_deleted: Floats
    variance_if_deleted: Floats
    item_total: Floats
    """The item's correlation with the sum of the others."""
    alpha_if_deleted: Floats
    reversed: Flags
    """Items that run against most of the scale, by more than chance."""


def reliability(items: Floats) -> Reliability:
    """Cronbach's raw alpha and the item-total statistics, on the rows that answer every item."""
    rows = complete_rows(items)
    if len(rows) < MIN_ROWS:
        raise SatpredError(
            _("Fewer than three rows answer every item; drop the items with the most blanks.")
        )
    varying = varies(rows)
    count = int(varying.sum())
    if count < 2:
        raise SatpredError(_("Alpha needs two items whose answers vary; add an item."))
    covariance, means = np.cov(rows[:, varying].T), rows[:, varying].mean(axis=0)
    variances, with_total, total = covariance.diagonal(), covariance.sum(axis=1), covariance.sum()
    rest = total - 2 * with_total + variances
    rest = np.where(rest > SINGULAR * variances, rest, np.nan)
    if total <= SINGULAR * variances.sum():
        raise SatpredError(
            _(
                "The items add up to the same total in every row, as rankings do, so there is no "
                "alpha; if they are ratings, flip the reverse-worded ones."
            )
        )
    shorter = (count - 1) / (count - 2) if count > 2 else np.nan

    def per_item(values: Floats) -> Floats:
        every = np.full(len(varying), np.nan)
        every[varying] = values
        return every

    return Reliability(
        n=len(rows),
        alpha=float(count / (count - 1) * (1 - variances.sum() / total)),
        constant=~varying,
        mean_if_deleted=per_item(means.sum() - means),
        variance_if_deleted=per_item(rest),
        item_total=per_item((with_total - variances) / np.sqrt(variances * rest)),
        alpha_if_deleted=per_item(shorter * (1 - (variances.sum() - variances) / rest)),
        reversed=per_item(_agreement(covariance)) < -max(0.1, 2 / np.sqrt(len(rows))),
    )


def _agreement(covariance: Floats) -> Floats:
    """Each item's correlation with the others, once those all point the majority's way.

    The plain item-total correlation will not do: with half the items reversed, it blames them all.
    """
    deviations = np.sqrt(covariance.diagonal())
    correlation = covariance / np.outer(deviations, deviations)
    signs = np.where(np.linalg.eigh(correlation)[1][:, -1] < 0, -1.0, 1.0)
    signs *= np.sign(signs.sum()) or signs[0]
    with_others = correlation @ signs - signs
    others = signs @ correlation @ signs - 2 * signs * with_others - 1
    return np.asarray(with_others / np.sqrt(np.maximum(others, SINGULAR)))
