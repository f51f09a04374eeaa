"""Checks an installed satpred: every model trains and predicts, for each kind of target."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import satpred
from satpred.models.catalogue import CATALOGUE


def command(*arguments):
    program = Path(sys.executable).with_name("satpred")
    ended = subprocess.run([program, *arguments, "--json"], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert "Warning" not in ended.stderr, ended.stderr
    return json.loads(ended.stdout)


def check(table, target, folder):
    """Gives the keys of the models that trained."""
    file, study, scored = folder / "table.csv", folder / "study", folder / "scored.csv"
    table.to_csv(file, index=False)
    compared = command("compare", file, "--target", target, "--out", study, "--effort", "thorough")
    failed = {one["key"]: one["notes"] for one in compared["models"] if one["status"] == "failed"}
    assert not failed, failed
    assert compared["beats_baseline"]
    assert command("drivers", study)["drivers"][0]["beats_noise"]
    assert command("predict", study, file, "--out", scored, "--reasons", "2")["rows"] == len(table)
    trained = {one["key"] for one in compared["models"] if one["status"] == "ok"}
    for key in trained:
        assert satpred.predict(study, table, model=key)["prediction"].notna().all(), key
    print(f"{compared['task']}: {len(trained)} models trained and predicted")
    return trained


def main():
    survey = satpred.sample("irrigation", rows=400)
    score = survey.columns[-1]
    thirds = pd.qcut(survey[score].rank(method="first"), 3, ["North", "Centre", "South"])
    trained = set()
    for table, target in [
        (survey, score),
        (survey.assign(**{score: thirds}), score),
        (satpred.sample("fibre", rows=2000), "Churn"),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            trained |= check(table, target, Path(folder))
    assert trained == set(CATALOGUE)


if __name__ == "__main__":
    main()
