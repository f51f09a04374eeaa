"""Public files, as their users saved them, under default settings."""

import numpy as np
import pytest

import satpred
from satpred.data.coding import build_dataset
from tests.tables import counted

# File, target, rows, IDs, columns left out, task, bad end, copies beyond chance.
FILES = [
    ("employee.csv", "LeaveOrNot", 4653, [], [], "binary", "1", None),
    ("telco.csv", "Churn", 7043, ["customerID"], [], "binary", "Yes", None),
    ("mobi.csv", "CUSA", 250, ["Column 1"], ["CUSA1", "CUSA2", "CUSA3"], "regression", "low", None),
    ("branch_satisfaction_es.sav", "p8", 4231, ["enc"], [], "regression", "low", None),
    (
        "airline_test.csv",
        "satisfaction",
        25976,
        ["Column 1", "id"],
        [],
        "binary",
        "neutral or dissatisfied",
        None,
    ),
    (
        "airline_train.csv",
        "satisfaction",
        103904,
        ["Column 1", "id"],
        [],
        "binary",
        "neutral or dissatisfied",
        None,
    ),
    ("play_tennis.csv", "PlayTennis", 14, ["sl.no"], [], "binary", "No", None),
    ("saq.csv", "Question_01", 2571, [], [], "regression", "low", None),
    ("corp_rep.csv", "cusa", 344, [], [], "regression", "low", None),
    ("oddjob_airways.sav", "overall_sat", 1065, [], [], "regression", "low", None),
    ("ecommerce_churn_dict_first.xlsx", "Churn", 5630, ["CustomerID"], [], "binary", "1", 556),
    ("somerville_happiness_utf16.csv", "D", 143, [], [], "binary", "0", None),
    ("winequality_white.csv", "quality", 4898, [], [], "regression", "low", 937),
    (
        "lsvt_wide.xlsx",
        "Binary class 1=acceptable, 2=unacceptable",
        126,
        [],
        [],
        "binary",
        "2",
        None,
    ),
    (
        "telco_semicolon_decimal_comma.csv",
        "Churn Label",
        7043,
        ["CustomerID"],
        ["Count", "Country", "State", "Churn Value", "Churn Score", "Churn Reason"],
        "binary",
        "Yes",
        None,
    ),
]


@pytest.mark.parametrize("expected", FILES, ids=lambda expected: expected[0])
def test_rows_roles_and_target(real_data, expected):
    found = satpred.inspect(real_data / expected[0], expected[1])
    recipe = found.recipe
    ids, unused = (
        [c.name for c in recipe.columns if c.role == role] for role in ("id", "excluded")
    )
    copies = counted(build_dataset(found.table, recipe).findings).get("copies")
    assert (found.rows, ids, unused, recipe.task, recipe.event, copies) == expected[2:]


def columns_of(path):
    return satpred.inspect(path).columns.set_index("name")


def test_numbers_and_missing_codes(real_data):
    assert columns_of(real_data / "telco.csv").loc["TotalCharges", "missing"] == 11
    charges = columns_of(real_data / "telco_semicolon_decimal_comma.csv").loc["Monthly Charges"]
    assert charges["mean"] == pytest.approx(64.762, abs=5e-4)
    reputation = columns_of(real_data / "corp_rep.csv")
    assert reputation["missing"].sum() == 70
    assert reputation.loc["cusa", "mean"] == pytest.approx(5.440, abs=5e-4)


def test_labelled_files(real_data):
    overall = columns_of(real_data / "oddjob_airways.sav").loc["overall_sat"]
    assert overall["levels"] == ["Fully disagree", *"23456", "Fully agree"]
    stata, text = (
        satpred.inspect(real_data / name).cleaned for name in ("ecsimobi.dta", "mobi.csv")
    )
    np.testing.assert_array_equal(stata, text[stata.columns])


def test_a_vietnamese_google_form(real_data):
    found = satpred.inspect(real_data / "vn_gforms_job_satisfaction.xlsx")
    recipe = found.recipe
    items = [recipe.column(item) for scale in recipe.scales for item in scale.items]
    assert (found.rows, len(recipe.scales), len(items)) == (233, 8, 34)
    assert {item.levels[::2] for item in items} == {
        ("Hoàn toàn không đồng ý", "Không đồng ý cũng không phản đối", "Hoàn toàn đồng ý")
    }
    assert found.cleaned[items[0].name].isna().sum() == 12
    timestamp, age, pay = (recipe.columns[place] for place in (0, 3, 6))
    assert (timestamp.role, age.kind, pay.kind) == ("excluded", "ordinal", "ordinal")
    assert pay.levels[0].startswith("Thấp hơn 7")


def test_survey_tool_exports(real_data):
    starbucks = columns_of(real_data / "starbucks_gforms.csv")
    assert [name[:3] for name in starbucks.query("kind == 'multi'").index] == ["10.", "19."]
    star_wars = satpred.inspect(real_data / "surveymonkey_starwars_cp1252.csv")
    assert (star_wars.rows, star_wars.table.names[15][-10:]) == (1186, "[Han Solo]")
