import shutil

import pandas as pd
import pytest

import satpred
from satpred.data import edits
from satpred.data.recipe import RowFilter
from satpred.data.samples.catalogue import SAMPLES
from satpred.study import diagnostics, record, store, table_summary
from satpred.study import results as results_module
from satpred.study.kept import kept
from satpred.study.results import finished_results
from satpred.study.table_summary import cleaned_column, keep_summary, summary_of

SAMPLE = SAMPLES["fibre"]


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A synthetic study that counts as long."""
    monkeypatch.setattr(table_summary, "quick_rows", lambda _recipe: 100)
    monkeypatch.setattr(results_module, "ROWS_WORTH_KEEPING", 100)
    frame = SAMPLE.generate(rows=600)
    return satpred.compare(frame, SAMPLE.target, tmp_path / "a", models="linear").results.study


def reopened(study):
    """A copy, of which nothing is in memory."""
    return store.open_study(shutil.copytree(study.folder, study.folder.with_name("copy")))


def test_a_kept_summary_spares_cleaning_the_table(study, monkeypatch):
    keep_summary(study, study.data.table)
    frame, copy = study.data.cleaned.frame, reopened(study)
    monkeypatch.delattr(record, "clean")
    summary = summary_of(copy.data)
    assert (summary.rows_in_use, summary.blanks) == (600, frame.isna().sum().to_dict())
    assert summary == table_summary._summarise(study.data.cleaned, study.data.recipe)


def test_a_changed_recipe_gets_its_own_summary_and_columns(study):
    keep_summary(study, study.data.table)
    table, recipe = study.data.table, study.data.recipe
    leavers = RowFilter(recipe.target, (recipe.event,))
    data = store.change_recipe(study, edits.with_filter(table, recipe, leavers)).data
    count = (study.data.cleaned.frame[recipe.target] == recipe.event).sum()
    assert summary_of(data).rows_in_use == count < 600
    for name in recipe.names:
        pd.testing.assert_series_equal(cleaned_column(data, name), data.cleaned.frame[name])


def test_a_kept_verdict_spares_judging_and_follows_the_metric(study, monkeypatch):
    verdict = finished_results(study).verdict
    assert finished_results(store.update(reopened(study), metric="auc")).verdict.metric == "auc"
    monkeypatch.delattr(results_module, "judge")
    copy = store.update(store.open_study(study.folder.with_name("copy")), metric=None)
    assert finished_results(copy).verdict == verdict


def test_the_scores_shown_at_the_usual_threshold_are_those_of_the_matrix(study):
    results = finished_results(study)
    (right_no, false_alarms), (missed, hits) = diagnostics.confusion_table(results, "linear").values
    scores = diagnostics.scores_at(results, "linear", diagnostics.USUAL_THRESHOLD)
    assert scores["accuracy"] == pytest.approx((right_no + hits) / 600)
    assert scores["precision"] == pytest.approx(hits / (hits + false_alarms))
    assert scores["recall"] == pytest.approx(hits / (hits + missed))


def test_a_damaged_record_is_made_again_and_a_deleted_folder_is_not(tmp_path):
    path = tmp_path / "record.json"
    path.write_text("[1,")
    assert kept(path, list[int], lambda: [1, 2]) == kept(path, list[int], list) == [1, 2]
    assert kept(tmp_path / "gone" / "record.json", list[int], lambda: [3]) == [3]
    assert not (tmp_path / "gone").exists()
