"""Studies that earlier versions saved, and one from a later version."""

import json
import shutil

import pytest

import satpred
from satpred.cli.main import main
from satpred.study.record import FORMAT
from tests.studies import contents, fits
from tests.study.format_fixture import FORMATS, probabilities, shown


@pytest.fixture(params=range(1, FORMAT + 1))
def saved(request, tmp_path):
    """A copy, since opening a study writes to it; and what it showed when it was saved."""
    place = shutil.copytree(FORMATS / str(request.param), tmp_path / "saved")
    return place, json.loads((place / "expected.json").read_text())


def test_a_saved_folder_and_archive_show_and_predict_what_they_did(saved):
    place, expected = saved
    for folder in (place / "study", satpred.import_study(place / "study.satpred", place / "got")):
        assert shown(folder) == expected["shown"]
        for model, values in expected["probabilities"].items():
            assert probabilities(folder, model) == pytest.approx(values, abs=0.02)
        assert satpred.drivers(folder).records[0]["column"] == "Faults"


def test_saved_models_predict_exactly_as_before_whichever_libraries_fitted_them(saved, capfd):
    place, expected = saved
    before = fits(place)
    for model, values in expected["probabilities"].items():
        assert probabilities(place / "study", model) == pytest.approx(values, abs=1e-7)
    assert fits(place) == before and capfd.readouterr() == ("", "")


def test_a_newer_format_is_refused_and_left_alone(saved, capsys):
    folder = saved[0] / "study"
    (folder / "study.json").write_text(json.dumps({"format": FORMAT + 1, "all": "changed"}))
    before = contents(folder)
    [table] = folder.glob("sources/*")
    for command in (["drivers"], ["compare", str(table), "--target", "Churn", "--out"]):
        assert main([*command, str(folder)]) == 2
        refusal = "This study was saved by a newer satpred; upgrade satpred to open it.\n"
        assert capsys.readouterr().err == refusal
    assert contents(folder) == before
