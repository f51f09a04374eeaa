"""On a computer where LightGBM cannot load, the rest works and the remedy is named."""

import subprocess
import sys

import satpred
from tests.tables import subscribers

REMEDY = "LightGBM needs the OpenMP library, which did not load; install"


def run(*arguments):
    command = [sys.executable, "-m", "satpred", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def failed(study):
    return satpred.load(study).leaderboard.query("status != 'ok'").index.tolist()


def test_the_other_models_run_and_lightgbm_follows_once_it_loads(
    tmp_path, lose_openmp, monkeypatch
):
    subscribers(200).to_csv(file := tmp_path / "subscribers.csv", index=False)
    compare = ["compare", file, "--target", "Churn", "--out", study := tmp_path / "study"]
    lose_openmp()
    ended = run(*compare)
    assert ended.returncode == 0
    assert REMEDY in ended.stderr
    assert "Traceback" not in ended.stderr
    assert failed(study) == ["lightgbm"]

    monkeypatch.delenv("PYTHONPATH")
    assert run(*compare).returncode == 0
    assert failed(study) == []


def test_a_saved_lightgbm_names_the_remedy_in_place_of_a_prediction(tmp_path, lose_openmp):
    subscribers(200).to_csv(file := tmp_path / "subscribers.csv", index=False)
    satpred.compare(file, target="Churn", out=tmp_path / "study", models=["lightgbm"])
    lose_openmp()
    out = tmp_path / "scored.csv"
    ended = run("predict", tmp_path / "study", file, "--out", out, "--model", "lightgbm")
    assert ended.returncode == 2
    assert ended.stderr.startswith(REMEDY)
    assert not out.exists()
