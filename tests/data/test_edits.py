import msgspec
import numpy as np
import pandas as pd
import pytest

from satpred.data import column_edits, edits
from satpred.data.cleaning import clean, readable
from satpred.data.coding import build_dataset, code_rows
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import Recipe, RowFilter
from satpred.data.schema import Fill, Kind, Role, Scale, Scaling
from satpred.errors import SatpredError
from tests.tables import counted, roles, subscribers, table_of

FRAME = subscribers()


@pytest.fixture(scope="module")
def study():
    table = table_of(FRAME)
    return table, propose_recipe(table, "Churn")


def test_a_later_file_may_differ_in_order_case_and_spelling(study):
    table, recipe = study
    later = FRAME.head(5)[FRAME.columns[:0:-1]].rename(columns=str.upper)
    later = later.assign(PLAN=later["PLAN"].str.lower(), CHURN=later["CHURN"] == "Yes")
    coded, dataset = code_rows(table_of(later), recipe), build_dataset(table, recipe)
    np.testing.assert_array_equal(coded.matrix, dataset.matrix[:5])
    np.testing.assert_array_equal(coded.truth, dataset.truth[:5])


def test_a_later_file_has_its_surprises_counted_or_named(study):
    later = {
        "Plan": ["Gamer"] * 2,
        "Fee": ["-99", "50"],
        "Faults": ["99", "1"],
        "Support": ["Excellent", None],
    }
    coded = code_rows(table_of(later), study[1])
    above = study[1].column("Support").scores[-1] + 1
    expected = [[np.nan, np.nan, 99, above], [np.nan, 50, 1, np.nan]]
    np.testing.assert_array_equal(coded.matrix, expected)
    assert (counted(coded.findings), coded.truth) == ({"new_category": 2, "missing_code": 1}, None)
    with pytest.raises(SatpredError, match="lacks the column “Fee”"):
        code_rows(table_of(FRAME.drop(columns="Fee")), study[1])


@pytest.mark.parametrize(
    ("known", "expected"), [(["1.250.000", "900"], 1250), (["2.5", "0.75"], 1.25)]
)
def test_the_recipe_settles_a_doubtful_number(known, expected):
    recipe = propose_recipe(table_of({"Size": known}))
    assert code_rows(table_of({"Size": ["1.250"]}), recipe).matrix[0, 0] == expected


def test_the_user_settles_doubtful_numbers_and_dates():
    table = table_of({"Size": ["1.250", "3.125"], "Day": ["01/02/2024", "03/04/2024"]})
    recipe = column_edits.with_thousands(table, propose_recipe(table), "Size", True)
    cleaned = clean(table, column_edits.with_day_first(table, recipe, "Day", False))
    assert (cleaned.frame["Size"][0], cleaned.frame["Day"][0].month, cleaned.findings) == (
        1250,
        1,
        (),
    )


def test_answers_are_merged_ordered_and_marked_missing(study):
    table, recipe = study
    recipe = column_edits.with_answers_renamed(
        table, recipe, "Plan", {"Home": "Private", "Family": "Private"}
    )
    recipe = column_edits.with_level_order(table, recipe, "Plan", ["Private", "Business"])
    recipe = column_edits.with_missing(table, recipe, "Support", ["Fair"])
    cleaned = clean(table, recipe)
    assert cleaned.frame["Plan"].tolist() == (1 + (FRAME["Plan"] == "Business")).tolist()
    assert counted(cleaned.findings)["answers_merged"] == (FRAME["Plan"] != "Business").sum()
    assert readable(cleaned, recipe)["Support"].fillna("Fair").tolist() == FRAME["Support"].tolist()
    assert counted(cleaned.findings)["missing_code"] == (FRAME["Support"] == "Fair").sum()
    assert msgspec.json.decode(msgspec.json.encode(recipe), type=Recipe) == recipe


def test_a_missing_code_can_be_an_answer_again():
    table = table_of({"Q": [1, 2, 3, 99]})
    recipe = column_edits.with_missing(table, propose_recipe(table), "Q", [])
    assert clean(table, recipe).frame["Q"].tolist() == [1, 2, 3, 99]


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("column", ["Customer ID", "Plan", "Fee", "Faults", "Support"])
def test_any_change_of_kind_trains_or_is_refused(study, column, kind):
    table, recipe = study
    try:
        recipe = column_edits.with_kind(table, recipe, column, kind)
    except SatpredError as error:
        assert "do not fit" in str(error)
    else:
        used = {field.column for field in build_dataset(table, recipe).fields}
        assert (recipe.column(column).kind, column in used) == (kind, kind is not Kind.TEXT)


def test_filters_and_dropped_repeats_are_counted_and_spare_later_files():
    table = table_of(pd.concat([FRAME, FRAME.head(50).assign(**{"Customer ID": range(50)})]))
    recipe = edits.with_repeats_dropped(table, propose_recipe(table, "Churn"))
    assert counted(clean(table, recipe).findings)["repeats_dropped"] == 50
    recipe = edits.with_filter(table, recipe, RowFilter("Support", ("Good", "Very good")))
    recipe = edits.with_filter(table, recipe, RowFilter("fee", low=50))
    wanted = np.flatnonzero(FRAME["Support"].str.endswith("ood") & (FRAME["Fee"] >= 50))
    np.testing.assert_array_equal(build_dataset(table, recipe).rows, wanted)
    assert len(code_rows(table, recipe).matrix) == 450
    with pytest.raises(SatpredError, match="no rows"):
        edits.with_filter(table, recipe, RowFilter("Fee", high=0))


def test_the_recipe_holds_the_choice_of_fill_cap_and_scaling_but_no_values(study):
    table, recipe = study
    changed = column_edits.with_capping(
        table, column_edits.with_fill(table, recipe, ["Fee"], Fill.MEAN), ["Fee"]
    )
    dataset = build_dataset(table, edits.with_scaling(table, changed, Scaling.ROBUST))
    assert (dataset.fields[1].fill, dataset.fields[1].cap_outliers, dataset.scaling) == (
        "mean",
        True,
        "robust",
    )
    np.testing.assert_array_equal(dataset.matrix, build_dataset(table, recipe).matrix)


def test_targets_from_a_scale_a_cut_and_a_filled_column():
    random = np.random.default_rng(1)
    survey = pd.DataFrame(random.integers(1, 6, (60, 5)), columns=["SAT1", "SAT2", "A1", "A2", "z"])
    table = table_of(survey.assign(**{"Cancel date": ["2024-01-20", None, None] * 20}))
    recipe = edits.with_scales(
        table, propose_recipe(table), [Scale("SAT", ("SAT1", "SAT2"), ("SAT2",))]
    )
    mean = (survey["SAT1"] + 6 - survey["SAT2"]) / 2

    recipe = edits.with_target(table, recipe, "sat")
    np.testing.assert_array_equal(build_dataset(table, recipe).truth, mean)
    recipe = edits.with_cut_target(table, recipe, "SAT", 4)
    dataset = build_dataset(table, recipe)
    np.testing.assert_array_equal(dataset.truth, mean < 4)
    assert not {"SAT", "SAT1", "SAT2"} & {field.name for field in dataset.fields}

    recipe = edits.with_filled_target(table, recipe, "Cancel date")
    dataset = build_dataset(table, recipe)
    assert (dataset.outcome.event_label, dataset.truth.tolist()) == ("Yes", [1, 0, 0] * 20)
    assert [field.name for field in dataset.fields] == list(survey)


def test_scale_scores_stand_in_for_their_items():
    survey = pd.DataFrame(
        np.random.default_rng(1).integers(1, 6, (60, 3)), columns=["REL1", "REL2", "y"]
    )
    table = table_of(survey)
    recipe = edits.with_scale_scores(table, propose_recipe(table, "y"), ["REL"])
    assert roles(recipe) == {
        "REL1": "excluded",
        "REL2": "excluded",
        "y": "target",
        "REL": "feature",
    }
    assert code_rows(table_of({"REL1": [2], "REL2": [5]}), recipe).matrix.tolist() == [[3.5]]


def test_a_chosen_role_outlasts_a_new_target(study):
    table, recipe = study
    recipe = edits.with_target(table, edits.with_role(table, recipe, "Plan", Role.EXCLUDED), "Fee")
    assert (roles(recipe)["Plan"], roles(recipe)["Churn"]) == ("excluded", "feature")
