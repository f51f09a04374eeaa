"""How far down a ranked list it pays to go."""

from dataclasses import dataclass

import numpy as np

from satpred.arrays import Floats


@dataclass(frozen=True)
class Campaign:
    cost: float
    """Of one contact."""
    value: float | None = None
    """Of one customer kept; without it, only the budget cuts the list."""
    success: float = 0.3
    """The share of those about to be lost whom a contact keeps."""
    budget: float | None = None


@dataclass(frozen=True)
class Payoff:
    kept: Floats
    """Expected, after 0, 1, 2 and so on contacts."""
    profit: Floats | None
    cut: int


def payoff(chances: Floats, campaign: Campaign) -> Payoff:
    """`chances` of the bad outcome, in the list's order."""
    kept = campaign.success * np.r_[0, np.cumsum(chances, dtype=np.float64)]
    affordable = len(chances)
    if campaign.budget is not None and campaign.cost > 0:
        affordable = min(int(round(campaign.budget / campaign.cost, 6)), affordable)
    if campaign.value is None:
        return Payoff(kept, None, affordable)
    profit = kept * campaign.value - campaign.cost * np.arange(len(kept))
    return Payoff(kept, profit, int(profit[: affordable + 1].argmax()))
