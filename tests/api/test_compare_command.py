import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from filelock import FileLock

import satpred
from satpred.cli.main import main
from satpred.data.samples.catalogue import SAMPLES
from satpred.study import store
from tests.studies import new_study
from tests.tables import subscribers

TARGET = SAMPLES["employees"].target


@pytest.fixture
def employees(tmp_path):
    satpred.sample("employees", rows=300).to_csv(tmp_path / "employees.csv", index=False)
    return ["compare", str(tmp_path / "employees.csv"), "--out", str(tmp_path / "study")]


def test_json_is_the_only_output_and_matches_the_api(employees, tmp_path):
    options = [
        "--target",
        f" {TARGET.upper()} ",
        "--models",
        "linear,cart",
        "--holdout",
        "0.3",
        "--exclude",
        "age",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "satpred", *employees, *options, "--json"],
        capture_output=True,
        check=True,
    )
    answer = json.loads(done.stdout)
    study = satpred.compare(
        tmp_path / "employees.csv", TARGET, models=["linear", "cart"], holdout=0.3, exclude="age"
    )
    assert (answer["task"], answer["event"], answer["best"]) == ("binary", "Yes", study.best)
    assert "Age" not in answer["features"]
    assert {one["key"]: (one["cv"]["auc"], one["holdout"]["auc"]) for one in answer["models"]} == {
        key: (row["auc"], row["holdout_auc"]) for key, row in study.leaderboard.iterrows()
    }
    assert b"cart: " in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "nothing like it"], "no column “nothing like it”"),
        (["--models", "xgboost"], "no model “xgboost”"),
        (["--holdout", "30"], "a share above 0"),
        (["--holdout", "a third"], "--holdout"),
        (["--event", "Maybe"], "Maybe"),
        (["--metric", "r2"], "does not fit this target"),
        (["--set", "cart.depth=0"], "between 1 and 30"),
        (["--set", "cart.size=3"], "no setting “size”"),
        (["--set", "depth"], "MODEL.NAME=NUMBER"),
        (["--date", "Gender"], "no order in time"),
    ],
)
def test_bad_input_gets_one_sentence_and_leaves_no_study(
    employees, tmp_path, capsys, options, cause
):
    assert main([*employees, "--target", TARGET, "--json", *options]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
    assert not (tmp_path / "study").exists()


def test_a_folder_with_other_files_is_left_alone(employees, tmp_path, capsys):
    assert main([*employees, "--target", TARGET, "--out", str(tmp_path)]) == 2
    assert "holds other files" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["employees.csv"]


def test_help_loads_no_numerical_library():
    script = "import sys, satpred.cli.main as cli; cli._parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_the_loser_of_a_race_to_make_a_study_hears_of_the_other_command(tmp_path, monkeypatch):
    def store_version(*given):
        monkeypatch.setattr(store, "_store_version", original)
        new_study(tmp_path / "study")
        winner.enter_context(FileLock(tmp_path / "study" / "job.lock"))
        return original(*given)

    original = store._store_version
    monkeypatch.setattr(store, "_store_version", store_version)
    with ExitStack() as winner, pytest.raises(satpred.SatpredError, match="running already"):
        satpred.compare(subscribers(60), "Churn", tmp_path / "study", models="linear")
    assert len(store.open_study(tmp_path / "study").data.table) == 120
