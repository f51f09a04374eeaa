import numpy as np
import pandas as pd
import pytest

import satpred
from satpred.data.coding import build_dataset
from satpred.data.edits import with_role, with_rows_kept_together
from satpred.data.proposal import propose_recipe
from satpred.data.schema import Role
from tests.tables import counted, roles, subscribers, table_of

ROWS = 1000


@pytest.fixture
def random():
    return np.random.default_rng(5)


def reasons(columns, target=None):
    recipe = propose_recipe(table_of(columns), target)
    return {column.name: column.reason.code for column in recipe.columns if column.reason}


def test_ids_constants_text_and_timestamps_are_left_out_but_measurements_stay(random):
    codes = [f"A{number:x}" for number in random.permutation(10**6)[:ROWS]]
    words = np.array(["slow", "kind", "staff", "price", "never", "again", "very", "the", "line"])
    start = np.datetime64("2024-03-01T08:00:00")
    columns = {
        "Timestamp": start + np.sort(random.integers(0, 10**6, ROWS)).astype("m8[s]"),
        "n": np.arange(ROWS),
        "ref": [codes[1], *codes[1:]],
        "enc": random.permutation(3 * ROWS)[:ROWS],
        "Country": "VN",
        "Nothing": None,
        "Comment": [" ".join(random.choice(words, 6)) for _row in range(ROWS)],
        "Revenue": random.permutation(ROWS) + 5000,
        "x": random.choice(10**8, ROWS, replace=False),
        "y": random.normal(size=ROWS),
        "Joined": start + random.integers(0, 10**8, ROWS).astype("m8[s]"),
        "Branch ID": random.integers(1, 30, ROWS),
        "Surname": [f"Name{number}" for number in random.integers(0, 200, ROWS)],
        "Town": [f"Town {number}" for number in random.integers(0, 500, ROWS)],
    }
    assert reasons(columns) == {
        "Timestamp": "timestamp",
        **dict.fromkeys(("n", "ref", "enc", "Surname"), "identifier"),
        "Country": "constant",
        "Nothing": "all_blank",
        "Comment": "free_text",
    }


def test_columns_that_give_churn_away_go_and_strong_honest_ones_stay(random):
    frame = subscribers(ROWS).drop(columns="Customer ID")
    left = (frame["Churn"] == "Yes").to_numpy()
    days = pd.Series(np.datetime64("2024-01-01") + random.integers(0, 300, ROWS).astype("m8[D]"))
    why = pd.Series(random.choice(["Price", "Moved", "Speed"], ROWS))
    frame = frame.assign(
        flag=np.where(np.arange(ROWS) == 7, ~left, left).astype(int),
        status=np.where(left, "Gone", random.choice(["New", "Old"], ROWS)),
        ended=days.where(left),
        why=why.where(left & (random.random(ROWS) < 0.4)),
        note=why.where(left, "Still here"),
        renews=days.where(~left),
        churn_score=(50 + 20 * left + random.normal(0, 10, ROWS)).round(),
        p=1 / (1 + np.exp(5 - 10 * left + random.normal(size=ROWS))),
        usage_drop=3 * left + random.normal(size=ROWS),
        credit_score=(700 - 150 * left + random.normal(0, 60, ROWS)).round(),
        complained=np.where(random.random(ROWS) < 0.05, ~left, left),
        last_repair=days.where(random.random(ROWS) < np.where(left, 0.8, 0.1)),
    )
    assert reasons(frame, "Churn") == {
        **dict.fromkeys(("flag", "status", "p"), "leak_recoded"),
        **dict.fromkeys(("ended", "why", "note", "renews"), "leak_after_outcome"),
        "churn_score": "leak_model_score",
    }


def items(random, names, trait=None):
    trait = random.normal(size=ROWS) if trait is None else trait
    return pd.DataFrame(
        {name: np.clip(np.rint(3 + trait + random.normal(0, 0.6, ROWS)), 1, 5) for name in names}
    )


def test_a_numbered_survey_keeps_its_questions_and_a_scale_loses_its_own(random):
    assert reasons(items(random, [f"Q{number}" for number in range(1, 24)]), "Q7") == {}
    survey = items(random, ["SAT1", "SAT2", "SAT3", "REL1", "REL2"])
    assert reasons(survey, "SAT1") == dict.fromkeys(("SAT2", "SAT3"), "leak_same_scale")


@pytest.mark.parametrize("blanks", [0, 0.1])
@pytest.mark.parametrize("places", [1, 6])
def test_an_average_that_contains_the_target_goes(random, places, blanks):
    survey = items(random, ["speed", "staff", "price", "range", "parking", "hours", "overall"])
    survey = survey.mask(random.random(survey.shape) < blanks)
    survey["idx_a"] = survey[["speed", "staff", "overall"]].mean(axis=1).round(places)
    survey["idx_b"] = survey[["price", "range", "parking"]].mean(axis=1).round(places)
    survey["idx_c"] = survey.iloc[:, :7].mean(axis=1).round(places)
    assert reasons(survey, "overall") == dict.fromkeys(("idx_a", "idx_c"), "leak_average")


def test_the_items_and_recodings_of_a_score_go(random):
    survey = items(random, ["speed", "staff", "price", "range", "parking"])
    score = survey[["speed", "staff", "price"]].mean(axis=1)
    survey = survey.assign(
        score=score.round(2),
        percent=(score * 20).round(),
        band=np.where(score >= 4, "Top", "Rest"),
        related=score + random.normal(0, 0.25, ROWS),
    )
    assert reasons(survey, "score") == {
        **dict.fromkeys(("speed", "staff", "price"), "leak_source"),
        **dict.fromkeys(("percent", "band"), "leak_recoded"),
    }


def test_noise_is_never_taken_for_a_leak(random):
    noise = pd.DataFrame(random.normal(size=(30, 500))).add_prefix("x")
    noise = noise.assign(**{f"c{at}": random.choice(list("abc"), 30) for at in range(200)})
    assert reasons(noise.assign(y=np.resize([0, 0, 1], 30)), "y") == {}


def test_the_audit_can_be_overruled_and_then_warns():
    table = table_of(subscribers().assign(Gone=lambda frame: frame["Churn"] == "Yes"))
    recipe = with_role(table, propose_recipe(table, "Churn"), "gone", Role.FEATURE)
    assert roles(recipe)["Gone"] == "feature"
    assert [f.code for f in recipe.findings if f.column == "Gone"] == ["leak_included"]


def dataset_of(frame, target="y"):
    table = table_of(frame)
    return build_dataset(table, propose_recipe(table, target))


@pytest.mark.parametrize("coarse", [False, True])
def test_doubled_rows_stay_together_whatever_their_target(random, coarse):
    cells = random.integers(0, 2, (300, 9)) if coarse else random.normal(size=(300, 4))
    doubled = pd.DataFrame(np.vstack([cells, cells])).add_prefix("x")
    groups = dataset_of(doubled.assign(y=random.integers(0, 2, 600))).groups
    np.testing.assert_array_equal(groups[:300], groups[300:])
    assert len(set(groups)) == len(np.unique(cells, axis=0))


@pytest.mark.parametrize("rows", [40, 2000])
def test_repeats_among_three_yes_no_columns_are_chance(random, rows):
    frame = pd.DataFrame(random.choice(["Yes", "No"], (rows, 4)), columns=list("abcy"))
    assert dataset_of(frame).groups is None


def test_doubled_noise_scores_at_chance_and_three_yes_no_columns_keep_their_score(random, tmp_path):
    def accuracy(frame, name):
        study = satpred.compare(frame, "y", out=tmp_path / name, models=["knn", "cart"])
        return study.leaderboard["accuracy"].max()

    noise = pd.DataFrame(random.normal(size=(300, 5))).add_prefix("x")
    noise["y"] = np.resize([0, 1], 300)
    assert accuracy(pd.concat([noise, noise]), "noise") < 0.58
    answers = pd.DataFrame(random.integers(0, 2, (600, 3)), columns=list("abc"))
    answers["y"] = (answers.sum(axis=1) % 2) ^ (random.random(600) < 0.1)
    assert accuracy(answers, "parity") == pytest.approx(0.9, abs=0.04)


def test_a_panel_is_grouped_by_its_id_and_names_its_period(random):
    frame = pd.DataFrame(
        {
            "Row": np.arange(600),
            "customer_id": np.repeat(np.arange(100) * 3 + 500, 6),
            "Month": np.tile([f"2024-0{month}" for month in range(1, 7)], 100),
            "Usage": random.normal(size=600),
            "y": random.integers(0, 2, 600),
        }
    )
    dataset = dataset_of(frame)
    assert (dataset.id_column, dataset.period_column) == ("customer_id", "Month")
    np.testing.assert_array_equal(dataset.groups, np.repeat(np.arange(100), 6))
    assert counted(dataset.findings)["shared_id"] == 600
    table = table_of(frame)
    apart = with_rows_kept_together(table, propose_recipe(table, "y"), False)
    assert build_dataset(table, apart).groups is None
