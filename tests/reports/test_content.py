import numpy as np
import pandas as pd
import pytest

from satpred.comparison.settings import Settings
from satpred.data.edits import with_role
from satpred.data.schema import Role
from satpred.errors import SatpredError
from satpred.reports.content import PRINTED_ROWS, Text, printed
from satpred.reports.outline import describe
from satpred.study.result_table import COUNT, result_table
from satpred.study.results import open_results
from satpred.study.store import change_recipe
from tests.questionnaires import google_form
from tests.reporting import study_of
from tests.studies import new_study, trained
from tests.tables import subscribers


def words(report, title):
    (chapter,) = (one for one in report.chapters if one.title == title)
    return " ".join(block.words for block in chapter.blocks if isinstance(block, Text))


def test_chapters_follow_a_research_report(study):
    report = describe(study)
    assert [one.title for one in report.chapters] == [
        "Summary",
        "The data and its cleaning",
        "Method",
        "Model comparison",
        "Drivers",
        "Priorities",
    ]
    assert open_results(study).verdict_sentence in words(report, "Summary")
    assert report.notices == (
        "The data are synthetic: they describe no real person or organisation.",
    )


def test_the_method_is_that_of_the_run(study, tmp_path):
    usual = words(describe(study), "Method")
    assert "has 2 classes and was known for 300 rows" in usual
    assert "2 stratified folds of 300 rows" in usual
    assert not any(word in usual for word in ("test part", "Cronbach", "fixed", "LightGBM"))

    settings = Settings(("cart",), seed=7, folds=3, holdout=0.25, parameters={"cart": {"depth": 2}})
    other = words(describe(trained(new_study(tmp_path / "s", "Fee"), settings)), "Method")
    for said in ("as a score", "3 folds of 90 rows", "part of 30 rows", "seed was 7", "depth = 2"):
        assert said in other


def test_a_survey_without_models_is_reported(tmp_path):
    study = study_of(tmp_path / "s", google_form(), None)
    report = describe(study)
    assert [one.title for one in report.chapters][2:] == ["Method", "Survey"]
    assert {"Reliability statistics", "Rotated component matrix"} < {t.title for t in report.tables}
    assert [chart.title for chart in report.charts][4:] == ["Scree plot", "Coefficients"]
    assert "No model has been trained" in report.notices[0]
    assert "varimax" in words(report, "Method")
    assert "Breiman" not in words(report, "Method")
    with pytest.raises(SatpredError, match="no models yet"):
        describe(study, rows=True)


def test_guessing_and_stale_results_are_declared(tmp_path):
    frame = subscribers(150).assign(Churn=np.random.default_rng(3).choice(["Yes", "No"], 150))
    study = trained(study_of(tmp_path / "s", frame, "Churn"))
    data = study.data
    report = describe(
        change_recipe(study, with_role(data.table, data.recipe, "Fee", Role.EXCLUDED))
    )
    stale, guessing = report.notices
    assert "out of date" in stale
    assert guessing.startswith("No model does better than guessing")
    assert guessing in words(report, "Drivers")
    assert "4 are used to predict" in words(report, "The data and its cleaning")


def test_a_long_table_says_that_it_is_cut():
    table = printed(result_table("Long", ("n", pd.RangeIndex(400), COUNT)))
    assert len(table.frame) == PRINTED_ROWS
    assert table.notes == ("The first 150 rows; the Excel report has all.",)
