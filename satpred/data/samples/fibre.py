"""A synthetic billing extract of fibre internet subscribers."""

import numpy as np
import pandas as pd

from satpred.arrays import Floats
from satpred.data.samples.sample import (
    Effect,
    Sample,
    by_level,
    identifiers,
    logistic,
    numbers,
    pick,
    with_blanks,
)
from satpred.i18n import later

BRANCHES = {"Central": 0.28, "North": 0.2, "South": 0.2, "Coast": 0.17, "Highlands": 0.15}
PLANS = {"Basic": 0.36, "Family": 0.38, "Premium": 0.18, "Business": 0.08}
LIST_PRICES = {"Basic": 165, "Family": 220, "Premium": 310, "Business": 480}

SUBSCRIBER = "Subscriber ID"
BRANCH = "Branch"
CONTRACT = "Contract"
FEE = "Monthly fee (thousand VND)"
TENURE = "Tenure (months)"
FAULTS = "Faults in 6 months"
REPAIR = "Repair time (hours)"
LATE = "Late payments"
USAGE = "Usage (GB a month)"
USAGE_CHANGE = "Usage change (%)"
ROUTER = "Router model"
BILLING_DAY = "Billing day"


def _draw_cases(random: np.random.Generator, rows: int) -> pd.DataFrame:
    branch = pick(random, BRANCHES, rows)
    remoteness = by_level(branch, {"Central": -0.25, "Coast": 0.3, "Highlands": 0.5})
    plan = pick(random, PLANS, rows)
    price = by_level(plan, LIST_PRICES)
    tenure = np.minimum(1 + random.gamma(1.5, 20, rows), 144).astype(int)
    commitment = np.log(tenure) + random.normal(0, 1.3, rows)
    contract = np.array(["Monthly", "6 months prepaid", "12 months prepaid"])[
        np.digitize(commitment, [3.1, 4.1])
    ]
    faults = random.poisson(random.gamma(1.3, 0.9 * np.exp(remoteness)))
    repair = np.round(random.lognormal(2.4 + remoteness, 0.7), 1)
    payment = pick(random, {"Bank transfer": 0.4, "E-wallet": 0.32, "Cash": 0.28}, rows)
    lateness = 0.5 * np.exp(by_level(payment, {"Cash": 0.7})) * np.where(commitment < 3.1, 1, 0.4)
    cases = {
        SUBSCRIBER: identifiers("FB", rows),
        BRANCH: branch,
        "Plan": plan,
        CONTRACT: contract,
        FEE: (5 * np.round(price * random.uniform(0.8, 1.15, rows) / 5)).astype(int),
        TENURE: tenure,
        "Payment method": payment,
        LATE: np.minimum(random.poisson(random.gamma(1.2, lateness)), np.minimum(tenure, 12)),
        FAULTS: faults,
        # A line that never failed has no repair time: a blank that means something.
        REPAIR: np.where(faults > 0, repair, np.nan),
        "Support calls": random.poisson(0.3 + 0.8 * faults),
        USAGE: np.round(price * random.lognormal(-0.1, 0.55, rows)).astype(int),
        USAGE_CHANGE: np.round(100 * (random.lognormal(0, 0.25, rows) - 1)).astype(int),
        ROUTER: pick(random, {"R100": 0.3, "R200": 0.45, "R300": 0.25}, rows),
        BILLING_DAY: random.integers(1, 29, rows),
    }
    blanks = {USAGE: 0.03, USAGE_CHANGE: 0.03, "Payment method": 0.01, ROUTER: 0.04}
    return with_blanks(random, pd.DataFrame(cases), blanks)


def _expected(cases: pd.DataFrame) -> Floats:
    faults = np.minimum(numbers(cases[FAULTS], blank=0), 6)
    slow_repair = logistic((numbers(cases[REPAIR], blank=0) - 22) / 4)
    odds = (
        -3.85
        + by_level(cases[CONTRACT], {"Monthly": 1.1, "12 months prepaid": -0.5})
        + 0.42 * faults
        # Patience runs out at about a day, and sooner when the line fails again and again.
        + slow_repair * np.minimum(faults, 3) * 0.8
        + 1.8 * np.exp(-numbers(cases[TENURE], blank=24) / 12)
        + 0.36 * np.minimum(numbers(cases[LATE], blank=0), 5)
        - 0.04 * np.minimum(numbers(cases[USAGE_CHANGE], blank=0) + 10, 0)
        + 0.0025 * (numbers(cases[FEE], blank=220) - 220)
    )
    return logistic(odds)


FIBRE = Sample(
    title=later("Fibre internet subscribers (synthetic)"),
    description=later(
        "Generated records of 20,000 subscribers: plan, fee, tenure, faults, repair time, "
        "late payments, usage, and whether they left."
    ),
    target="Churn",
    event="Yes",
    id_column=SUBSCRIBER,
    group_column=BRANCH,
    rows=20_000,
    effects=(
        Effect(FAULTS, +1),
        Effect(CONTRACT, worst="Monthly"),
        Effect(REPAIR, +1),
        Effect(TENURE, -1),
        Effect(LATE, +1),
        Effect(USAGE_CHANGE, -1),
        Effect(FEE, +1),
    ),
    noise=(ROUTER, BILLING_DAY),
    draw_cases=_draw_cases,
    expected=_expected,
)
