import numpy as np
import pandas as pd
import pytest

import satpred
from satpred.charts.survey import diverging_bars
from satpred.data.coding import build_dataset, code_rows
from satpred.data.proposal import propose_recipe
from satpred.data.schema import Scale
from satpred.data.table import table_from_frame
from satpred.errors import SatpredError
from satpred.study.survey.factors import scales_from
from satpred.study.survey.questionnaire import has_questionnaire, questionnaire_of
from satpred.study.survey.reliability import check_scale
from satpred.study.survey.scale_edits import (
    with_flipped,
    with_scale,
    with_scores_in_use,
    without_item,
    without_scale,
)
from satpred.study.survey.scores import likely_target
from tests.questionnaires import AGREEMENT, google_form, ratings


def proposed(frame):
    table = table_from_frame(frame, "synthetic")
    return table, propose_recipe(table)


def alpha(items):
    return items.shape[1] / (items.shape[1] - 1) * (1 - items.var().sum() / items.sum(axis=1).var())


def test_a_google_form_needs_no_recoding():
    form = google_form()
    target = likely_target(proposed(form)[1])
    found = satpred.survey(form, target=target, flip=[c for c in form if "DU4" in c])
    reliability = found.tables["Reliability statistics"].set_index("Scale")
    assert list(reliability.index) == ["Tin cậy", "Đáp ứng", "Hữu hình", "Sự hài lòng"]
    assert reliability["n"].tolist() == [300] * 4
    assert reliability.loc["Tin cậy", "Cronbach's alpha"] == pytest.approx(
        alpha(ratings().filter(like="TC"))
    )
    assert list(found.tables["Answers: Tin cậy"])[-5:] == list(AGREEMENT)
    loadings = found.tables["Rotated component matrix"]
    assert loadings["Item"].str[:2].to_numpy().reshape(4, 4).tolist() == [
        [code] * 4 for code in loadings["Item"].str[:2].unique()
    ]
    coefficients = found.tables["Coefficients"].set_index("Predictor")
    assert coefficients["Beta"].idxmax() == "Tin cậy"
    assert (coefficients["p"] < 0.05).tolist()[1:] == [True, True, False]
    assert found.findings[-1].startswith("“Tin cậy” goes most strongly with “Sự hài lòng”")


def test_a_reversed_item_is_spotted_then_flipped_or_dropped():
    table, recipe = proposed(ratings())
    scale = recipe.scales[1]

    def checked(recipe):
        return check_scale(questionnaire_of(table, recipe), recipe.scales[1])

    assert (checked(recipe).reversed, checked(recipe).holds) == (("DU4",), False)
    flipped = checked(with_flipped(table, recipe, scale, ["DU4"]))
    assert (flipped.reversed, flipped.holds) == ((), True)
    dropped = checked(without_item(table, recipe, scale, "DU4"))
    assert dropped.alpha == pytest.approx(flipped.figures.alpha_if_deleted[3])


def test_an_item_is_flipped_on_the_whole_scale_even_where_nobody_went_low():
    table, recipe = proposed(ratings().assign(DU4=lambda frame: frame["DU4"].clip(2, 4)))
    recipe = with_flipped(table, recipe, recipe.scales[1], ["DU4"])
    items = questionnaire_of(table, recipe).items(recipe.scales[1])
    assert items[:, 3].tolist() == (6 - table.cells["DU4"]).tolist()


def test_scores_become_the_target_and_features_and_new_rows_get_them():
    table, recipe = proposed(ratings())
    recipe = with_flipped(table, recipe, recipe.scales[1], ["DU4"])
    recipe = with_scores_in_use(table, recipe, "HL", ["TC", "DU", "HH"])
    dataset = build_dataset(table, recipe)
    assert [field.label for field in dataset.fields] == ["TC", "DU", "HH"]
    assert dataset.truth == pytest.approx(ratings().filter(like="HL").mean(axis=1))
    newcomer = ratings().head(1).assign(DU1=5, DU2=4, DU3=np.nan, DU4=3)
    assert code_rows(table_from_frame(newcomer, "new"), recipe).matrix[0, 1] == 4

    renamed = with_scale(table, recipe, Scale("Trust", ("TC1", "TC2")), instead_of="TC")
    dataset = build_dataset(table, renamed)
    assert [field.label for field in dataset.fields] == ["TC3", "TC4", "Trust", "DU", "HH"]
    assert dataset.matrix[:, 2] == pytest.approx(ratings()[["TC1", "TC2"]].mean(axis=1))
    assert {"TC1", "DU"} <= {c.name for c in without_scale(table, recipe, "TC").features}
    assert len(with_scores_in_use(table, recipe, None, []).features) == 12
    with pytest.raises(SatpredError, match="The target or a filter uses “HL”"):
        without_scale(table, recipe, "HL")


def test_a_numbered_survey_is_factored_whole_and_its_components_become_scales():
    frame = ratings().iloc[:, :12].set_axis([f"Q{number}" for number in range(1, 13)], axis=1)
    found = scales_from(satpred.survey(frame).analysis.factors)
    assert {(scale.items, scale.flipped) for scale in found} == {
        (("Q1", "Q2", "Q3", "Q4"), ()),
        (("Q5", "Q6", "Q7", "Q8"), ("Q8",)),
        (("Q9", "Q10", "Q11", "Q12"), ()),
    }


def test_bands_of_age_and_pay_are_no_questionnaire():
    bands = ["Under 25", "25 - 40", "Over 40"] * 10
    assert not has_questionnaire(proposed(pd.DataFrame(dict.fromkeys("abc", bands)))[1])


def test_an_item_is_not_explained_by_a_score_that_contains_it():
    found = satpred.survey(ratings(), target="hl1").analysis.regression
    assert found.predictors[-1] == "HL, less the target"
    assert found.rows[:, -1] == pytest.approx(ratings()[["HL2", "HL3", "HL4"]].mean(axis=1))


def test_a_yes_no_target_gets_odds_ratios_for_its_bad_answer():
    frame = ratings()
    risk = 1 / (1 + np.exp(frame.filter(like="TC").mean(axis=1) - 3))
    frame["Churn"] = np.where(np.random.default_rng(3).random(len(frame)) < risk, "Yes", "No")
    found = satpred.survey(frame, target="Churn", predictors=["TC", "HH"])
    trust = found.tables["Coefficients"].set_index("Predictor").loc["TC"]
    assert found.analysis.regression.target == "Churn = Yes"
    assert trust["95% from"] < np.exp(-1) < trust["95% to"] < 1


def test_a_copy_and_a_constant_item_get_reasons():
    frame = ratings().assign(TC2=lambda frame: frame["TC1"], HH4=3)
    found = satpred.survey(frame, {"TC": ["TC1", "TC2", "TC3"], "HH": ["HH1", "HH2", "HH4"]})
    assert "KMO and Bartlett's test" not in found.tables
    assert "“TC1”, “TC2” repeat each other" in " ".join(found.findings)
    assert found.tables["Item-total statistics: HH"]["Remark"].tolist()[2] == "Constant, left out"
    assert found.analysis.checks[1].alpha == pytest.approx(alpha(frame[["HH1", "HH2"]]))


def test_shares_bars_gaps_and_the_promoter_score():
    frame = pd.DataFrame(
        {
            "E1": [5, 5, 4, 3] * 5,
            "E2": [3, 4, 2, 5] * 5,
            "P1": [1, 3, 4, 2] * 5,
            "P2": [4, 5, 3, 5] * 5,
            "How likely are you to recommend us?": [10, 9, 8, 0] * 5,
        }
    )
    found = satpred.survey(frame)
    assert found.tables["Answers: P"]["Satisfied or agreeing"].tolist() == [0.25, 0.75]
    bars = diverging_bars(found.analysis.answers[1]).data
    assert [bar.base[0] for bar in bars] == [-0.625, -0.375, -0.125, 0.125, 0.375]
    assert found.tables["Gaps by item"]["Gap"].tolist() == [-1.75, 0.75]
    assert found.tables["Gaps by scale"]["Gap"].tolist() == [-0.5]
    assert found.tables["Net promoter score"]["Score"].tolist() == [25]
    assert list(found.charts) == ["Answers: E", "Answers: P", "Gaps by item", "Scree plot"]


def test_the_real_google_form_reaches_its_regression(real_data):
    file = real_data / "vn_gforms_job_satisfaction.xlsx"
    found = satpred.survey(file, target="Hài lòng trong công việc (Job Satisfaction )").analysis
    assert [len(check.scale.items) for check in found.checks] == [4, 4, 4, 4, 4, 7, 4, 3]
    assert (found.factors.components.n, len(found.factors.items)) == (221, 34)
    assert (found.regression.fit.terms.n, len(found.regression.predictors)) == (221, 7)


def test_real_expectations_pair_with_satisfaction(real_data):
    tables = satpred.survey(real_data / "oddjob_airways.sav").tables
    assert len(tables["Gaps by item"]) == 23
    assert tables["Net promoter score"]["n"].tolist() == [1065]
