"""Leaks and copies, beside the honest columns and chance repeats that resemble them."""

import sys

import numpy as np
import pandas as pd
import pytest

from satpred.data.coding import build_dataset
from satpred.data.proposal import propose_recipe
from tests.tables import roles, subscribers, table_of


def ratings(names, rows, noise, seed=0):
    random = np.random.default_rng(seed)
    mood = random.normal(size=rows)
    answers = {name: 3 + mood + noise * random.normal(size=rows) for name in names}
    return pd.DataFrame(answers).round().clip(1, 5)


@pytest.mark.parametrize(
    ("items", "noise", "copies"), [(8, 0.6, 0), (12, 0.5, 0), (8, 0.8, 100), (5, 2, 500)]
)
def test_like_minded_answers_are_no_copies_but_pasted_rows_are(items, noise, copies):
    survey = ratings([f"Q{number}" for number in range(1, items + 2)], 800, noise)
    table = table_of(pd.concat([survey, survey.head(copies)]))
    groups = build_dataset(table, propose_recipe(table, "Q1")).groups
    if copies:
        assert np.mean(groups[:copies] == groups[800:]) == 1
    else:
        assert groups is None


def test_a_probability_is_known_by_its_values_and_a_strong_measurement_stays():
    random = np.random.default_rng(0)
    signal = random.normal(size=1000)
    chance = 1 / (1 + np.exp(1.5 - 4 * signal))
    columns = {
        "crm_v2": chance.round(3),
        "Retention index": (100 - 100 * chance).round(),
        "Vendor risk": (900 * chance).round(),
        "Latency": (50 + 10 * signal).round(1),
        "Load": pd.Series(signal).rank(pct=True),
        "Gone": np.where(random.random(1000) < chance, "Yes", "No"),
    }
    found = roles(propose_recipe(table_of(columns), "Gone"))
    assert list(found.values()) == ["excluded"] * 3 + ["feature"] * 2 + ["target"]


def test_the_items_behind_a_ready_made_cut_are_left_out():
    survey = ratings(["HL1", "HL2", "HL3", "CL1", "CL2", "CL3"], 300, 0.8)
    survey["Sat"] = np.where(survey[["HL1", "HL2", "HL3"]].mean(axis=1) >= 3.5, "Có", "Không")
    recipe = propose_recipe(table_of(survey), "Sat")
    assert ([c.name for c in recipe.features], recipe.event) == (["CL1", "CL2", "CL3"], "Không")


@pytest.mark.parametrize("name", ["Sent", "Thời điểm trả lời", "Completed at"])
def test_the_time_of_answering_is_no_feature(name):
    times = pd.date_range("2024-03-01 08:00", periods=40, freq="317min")[::-1]
    assert roles(propose_recipe(table_of({name: times}))) == {name: "excluded"}


@pytest.mark.parametrize("rows", [300, 3000])
def test_random_codes_are_ids_and_amounts_of_as_many_digits_stay(rows):
    random = np.random.default_rng(0)
    codes = {"a": random.integers(10**5, 10**6, rows), "b": random.integers(10**7, 10**8, rows)}
    amounts = {
        "skewed": random.lognormal(12.7, 0.4, rows).clip(10**5, 10**6 - 1).round(),
        "peaked": random.triangular(10**5, 550_000, 10**6, rows).round(),
        "banded": random.integers(200_000, 900_000, rows),
        "rounded": random.integers(10**5, 10**6, rows) * 100,
        "short": random.integers(10**4, 10**5, rows),
        "Income": random.integers(10**5, 10**6, rows),
    }
    found = roles(propose_recipe(table_of(codes | amounts)))
    assert found == dict.fromkeys(codes, "id") | dict.fromkeys(amounts, "feature")


@pytest.mark.parametrize(
    ("first_ids", "later_ids", "size", "needs_graph"),
    [
        (np.arange(200), np.arange(200), 2, False),
        (np.arange(200) // 2, np.arange(200) // 2, 4, False),
        (np.arange(200) // 2, 200 + np.arange(200), 4, True),
    ],
)
def test_ids_and_copies_are_joined_and_scipy_loads_only_where_they_cross(
    monkeypatch, first_ids, later_ids, size, needs_graph
):
    if not needs_graph:
        monkeypatch.setitem(sys.modules, "scipy.sparse", None)
    once = subscribers(200)
    twice = pd.concat([once, once])
    table = table_of(twice.assign(**{"Customer ID": np.concatenate([first_ids, later_ids])}))
    groups = build_dataset(table, propose_recipe(table, "Churn")).groups
    assert groups.tolist() == [row // (size // 2) for row in range(200)] * 2
