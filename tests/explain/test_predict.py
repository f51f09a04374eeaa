import codecs
import gc
import json
import weakref

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import satpred
from satpred.cli.main import main
from satpred.data.samples import fibre
from satpred.data.samples.catalogue import SAMPLES
from satpred.data.table import table_from_frame
from satpred.explain.model import alike_together
from satpred.study import file_check
from satpred.study.file_check import FileCheck
from satpred.study.insights.cases import model_of
from satpred.study.scoring import score_table, scored_batches, urgent_table


@pytest.fixture
def predict(tmp_path, capsys):
    """Run the command on a frame, and give its exit code and what it said."""

    def run(results, frame, *options, out="out.csv", **dialect):
        frame.to_csv(tmp_path / "in.csv", index=False, **dialect)
        paths = str(results.study.folder), str(tmp_path / "in.csv"), "--out", str(tmp_path / out)
        code, said = main(["predict", *paths, *options]), capsys.readouterr()
        return code, json.loads(said.out) if "--json" in options else said.out + said.err

    return run


def test_the_output_keeps_cells_as_typed_and_defuses_formulas(churn, clients, predict, tmp_path):
    assert predict(churn, clients, "--reasons", "2")[0] == 0
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    out = pd.read_csv(tmp_path / "out.csv", dtype=str, encoding="utf-8-sig")
    assert list(out) == [*clients, "prediction", "probability", "reason_1", "reason_2"]
    expected = clients.astype(str).replace("=Coast", "'=Coast")
    assert out[list(clients)].to_numpy().tolist() == expected.to_numpy().tolist()
    chances = out["probability"].astype(float)
    np.testing.assert_allclose(chances, churn.predictor().predict(churn.dataset.matrix)[:, 1], 1e-4)
    assert (out["prediction"] == "Yes").tolist() == (chances >= 0.5).tolist()
    assert out["reason_1"][chances.idxmax()].startswith("Waiting time is high")


def test_a_workbook_gets_number_cells_where_they_are_beyond_doubt(
    churn, clients, predict, tmp_path
):
    rows = clients.head(3).assign(Fee=["12.50", "N/A", "-3"], Age=["1,200.5", "2", "3"])
    assert predict(churn, rows, out="out.xlsx")[0] == 0
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    written = {name: cells for name, *cells in sheet.iter_cols(values_only=True)}
    assert written["Fee"] == [12.5, "N/A", -3]
    assert written["Age"] == ["1,200.5", "2", "3"]
    assert written["Client ID"] == ["00000", "00001", "00002"]


def test_order_case_and_dialect_do_not_matter(samples, predict, tmp_path):
    results, fresh = samples["fibre"], SAMPLES["fibre"].generate(seed=3, rows=200)
    other = fresh[fresh.columns[::-1]].rename(columns=str.upper)
    assert predict(results, other, out="out.parquet", sep=";", decimal=",")[0] == 0
    expected = satpred.predict(results.study.folder, fresh)["probability"]
    np.testing.assert_allclose(pd.read_parquet(tmp_path / "out.parquet")["probability"], expected)


def test_new_answers_and_blanks_are_scored_and_counted_over_batches(churn, clients):
    fresh = clients.assign(Fee=clients["Fee"].mask(clients.index % 100 == 0))
    fresh.loc[[5, 205, 305], "Branch"] = "Đà Lạt"
    check = FileCheck(churn)
    halves = [table_from_frame(half, "new") for half in (fresh[:200], fresh[200:])]
    scored = pd.concat(scored_batches(churn, halves, check))
    assert scored["probability"].between(0, 1).sum() == check.rows == 400
    found = {finding.code: str(finding.message) for finding in check.findings}
    assert "“Branch”, 3 cells hold answers that the study does not know" in found["new_category"]
    assert found["blank_cells"] == "7 cells were scored as blank."
    assert "rows_learned" in found


def test_bad_input_is_named_and_writes_nothing(churn, clients, predict, tmp_path):
    code, said = predict(churn, clients.drop(columns="Fee"))
    assert (code, "lacks the column “Fee”" in said) == (2, True)
    assert predict(churn, clients, "--reasons", "-1") == (2, "Ask for 0 to 12 reasons.\n")
    assert "overwrite the input" in predict(churn, clients, out="in.csv")[1]
    assert "use .csv, .xlsx or .parquet" in predict(churn, clients, out="out.pdf")[1]
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_drift_and_the_score_on_a_file_with_outcomes(samples, predict, tmp_path):
    fresh = SAMPLES["fibre"].generate(seed=3, rows=1500)
    fresh[fibre.USAGE] *= 3
    _code, said = predict(samples["fibre"], fresh, "--json")
    assert {one["column"]: one["size"] for one in said["drift"] if one["size"]} == {fibre.USAGE: 2}
    chances = pd.read_csv(tmp_path / "out.csv")["probability"]
    assert said["scores"]["auc"] == pytest.approx(roc_auc_score(fresh["Churn"] == "Yes", chances))
    assert "rows_learned" not in {finding["code"] for finding in said["findings"]}


def test_a_few_rows_show_no_drift_and_a_long_file_is_judged_on_a_sample(samples, monkeypatch):
    results, fresh = samples["fibre"], SAMPLES["fibre"].generate(seed=4, rows=900)
    check = FileCheck(results)
    score_table(results, table_from_frame(fresh[:12], "new"), check)
    assert not any(one.size for one in check.drift)
    monkeypatch.setattr(file_check, "JUDGED_ROWS", 300)
    scored = score_table(results, table_from_frame(fresh, "new"), check)
    assert len(check._judged) == 300
    ranked = fresh.iloc[np.argsort(-scored.predictions[:, 1])]
    riskiest = ranked.query("Churn == 'No'")[fibre.SUBSCRIBER][:5]
    assert urgent_table(results, scored, 5).frame[fibre.SUBSCRIBER].tolist() == riskiest.tolist()


def test_a_scores_interval_holds_nine_in_ten(samples):
    sample = SAMPLES["irrigation"]
    fresh = sample.generate(seed=5, rows=2000)
    out = satpred.predict(samples["irrigation"].study.folder, fresh)
    assert 0.86 < fresh[sample.target].between(out["lower"], out["upper"]).mean() < 0.95


def test_several_classes_get_a_probability_each_and_follow_the_bad_one(study_of, clients):
    waits = clients["Waiting time"] + np.random.default_rng(0).normal(0, 4, len(clients))
    plans = np.array(["stay", "pause", "cancel"])[np.digitize(waits, [15, 28])]
    frame = clients.drop(columns="Churn").assign(Next=plans, prediction="mine")
    folder = study_of(frame, "Next", event="cancel").study.folder
    out = satpred.predict(folder, frame.set_axis(frame.index + 1000))
    chances = out[[f"probability_{name}" for name in ("stay", "pause", "cancel")]]
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert (out["prediction"] == plans).mean() > 0.75
    assert (out.index[0], out["prediction_input"][1000]) == (1000, "mine")
    assert satpred.drivers(folder).fix_first["Step"][0].startswith("Bring down")
    listed = satpred.contacts(folder, 5)
    assert set(listed["Client ID"]) <= set(frame["Client ID"][plans != "cancel"])
    assert listed["Reason 1"].str.startswith("Waiting time is high").all()


def test_a_chosen_model_scores_and_a_useless_one_is_said_to_be(study_of, churn, clients, predict):
    flat = satpred.predict(churn.study.folder, clients, model="baseline")["probability"]
    np.testing.assert_allclose(flat, (clients["Churn"] == "Yes").mean(), atol=0.01)
    useless = study_of(clients, "Churn", exclude=["Waiting time", "Fee"])
    assert "No model does better than guessing" in predict(useless, clients)[1]


def test_a_scored_batch_is_freed_without_the_garbage_collector(churn, clients):
    """The command seldom collects, so a reference cycle would make memory grow with the file."""
    seen = []

    def batches():
        for _batch in range(3):
            table = table_from_frame(clients, "new")
            seen.extend(weakref.ref(one) for one in (table, table.distinct("Fee")))
            yield table

    gc.disable()
    try:
        rows = sum(map(len, scored_batches(churn, batches(), FileCheck(churn))))
        # The last batch may still be in the hands of a worker thread.
        assert (rows, [one() for one in seen[:2]]) == (1200, [None, None])
    finally:
        gc.enable()


def test_rows_are_scored_with_their_like():
    rows = np.array([[5, 0], [1, 9], [5, 9], [np.nan, 0], [5, 0], [1, 9]], np.float32)
    assert alike_together(rows, rows[:3, 1]).tolist() == [3, 0, 4, 1, 5, 2]
    assert alike_together(rows, rows[:2, 0] - [0, 9]).tolist() == [3, 1, 5, 0, 4, 2]


def test_many_rows_come_back_in_their_own_order(samples):
    results = samples["fibre"]
    rows = np.tile(results.dataset.matrix, (2, 1))
    expected = results.predictor().predict(rows)
    np.testing.assert_allclose(model_of(results).predict_many(rows), expected, atol=1e-6)
