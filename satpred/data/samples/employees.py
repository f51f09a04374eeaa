"""Synthetic staff records of a firm with four offices."""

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

OFFICES = {"Head office": 0.42, "North": 0.24, "South": 0.22, "Coast": 0.12}
LAST_YEAR = 2024

EMPLOYEE = "Employee ID"
OFFICE = "Office"
EDUCATION = "Education"
JOINED = "Joining year"
PAY = "Pay tier"
GENDER = "Gender"
BENCHED = "Ever benched"
EXPERIENCE = "Experience (years)"
OVERTIME = "Overtime (hours a month)"
FLOOR = "Desk floor"


def _draw_cases(random: np.random.Generator, rows: int) -> pd.DataFrame:
    office = pick(random, OFFICES, rows)
    education = pick(random, {"Bachelor": 0.72, "Master": 0.23, "PhD": 0.05}, rows)
    extra_study = by_level(education, {"Master": 2, "PhD": 5})
    service = np.minimum(random.gamma(2, 2.2, rows), 12).astype(int)
    experience = service + random.poisson(random.gamma(1.2, 2, rows))
    standing = (
        0.16 * experience
        + 0.15 * extra_study
        + by_level(office, {"Head office": 0.3, "Coast": -0.3})
        + random.normal(size=rows)
    )
    workload = 7 * np.exp(by_level(office, {"South": 0.35}))
    cases = {
        EMPLOYEE: identifiers("E", rows),
        OFFICE: office,
        EDUCATION: education,
        JOINED: LAST_YEAR - service,
        PAY: 1 + np.digitize(standing, [0.7, 2.1]),
        "Age": (22 + extra_study + experience + random.poisson(1.5, rows)).astype(int),
        GENDER: pick(random, {"Female": 0.44, "Male": 0.56}, rows),
        BENCHED: np.where(random.random(rows) < 0.1 + 0.012 * service, "Yes", "No"),
        EXPERIENCE: experience,
        OVERTIME: np.round(random.gamma(2, workload)).astype(int),
        FLOOR: random.integers(1, 13, rows),
    }
    blanks = {EDUCATION: 0.015, EXPERIENCE: 0.02, OVERTIME: 0.03}
    return with_blanks(random, pd.DataFrame(cases), blanks)


def _expected(cases: pd.DataFrame) -> Floats:
    below_top_pay = 3 - numbers(cases[PAY], blank=2)
    service = np.maximum(LAST_YEAR - numbers(cases[JOINED], blank=LAST_YEAR - 4), 0)
    odds = (
        -3.9
        # Low pay weighs more on those with a higher degree.
        + below_top_pay * (0.95 + by_level(cases[EDUCATION], {"Master": 0.55, "PhD": 1.35}))
        + 2.2 * logistic((numbers(cases[OVERTIME], blank=12) - 25) / 3)
        + 1.9 * np.exp(-service / 2.5)
        + by_level(cases[BENCHED], {"Yes": 1.1})
    )
    return logistic(odds)


EMPLOYEES = Sample(
    title=later("Employees (synthetic)"),
    description=later(
        "Generated records of 4,600 employees: education, joining year, pay tier, age, "
        "experience, overtime, and whether they left."
    ),
    target="Left",
    event="Yes",
    id_column=EMPLOYEE,
    group_column=OFFICE,
    rows=4_600,
    effects=(
        Effect(PAY, -1),
        Effect(OVERTIME, +1),
        Effect(JOINED, +1),
        Effect(EDUCATION, worst="PhD"),
        Effect(BENCHED, worst="Yes"),
    ),
    noise=(GENDER, FLOOR),
    draw_cases=_draw_cases,
    expected=_expected,
)
