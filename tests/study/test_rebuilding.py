"""Any file of a run may be damaged or lost: it is made again, with the same figures."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import satpred
from satpred.errors import SatpredError
from satpred.study import rebuilding, store
from satpred.study.insights.what_if import Draft, keep_draft, kept_drafts
from satpred.study.results import finished_results, open_results
from satpred.study.runs import last_settings, read_cases, read_predictions, read_records, run_folder
from tests.studies import contents, fits
from tests.study.format_fixture import FORMATS
from tests.tables import subscribers

TABLE = subscribers(120)
CHOSEN = {
    "models": ["linear", "cart", "blend"],
    "folds": 2,
    "seed": 7,
    "parameters": {"cart": {"depth": 2}},
}
FILES = (
    *("run.json", "matrix.npy", "cases.parquet"),
    *("cart.json", "cart.parquet", "cart.model", "blend.json", "blend.parquet"),
)


def emptied(path):
    path.write_bytes(b"")


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def blotted(path):
    """The right size, start and end, as a failing disk leaves a file."""
    content = bytearray(path.read_bytes())
    at = 60 if path.suffix == ".parquet" else len(content) * 3 // 4
    content[at : at + 16] = bytes(byte ^ 0x55 for byte in content[at : at + 16])
    path.write_bytes(content)


def lost(path):
    path.unlink()


def figures(folder):
    results = satpred.load(folder).results
    return (
        results.run.settings,
        {key: record.scores for key, record in results.records.items()},
        {key: results.predictions(key).tolist() for key in results.ranked},
        {
            key: satpred.predict(folder, TABLE[:9], model=key)["probability"].tolist()
            for key in ("cart", "blend")
        },
    )


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole") / "study"
    keep_draft(satpred.compare(TABLE, "Churn", folder, **CHOSEN).results, Draft(3))
    return folder, figures(folder)


@pytest.fixture
def study(whole, tmp_path):
    return store.open_study(shutil.copytree(whole[0], tmp_path / "study"))


@pytest.mark.parametrize("damage", [emptied, halved, blotted, lost])
@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("compares_again", [False, True])
def test_a_damaged_file_is_rebuilt(whole, study, name, damage, compares_again):
    run, before = run_folder(study), fits(study.folder)
    damage(run / name)
    if (name, damage) == ("blend.json", lost):
        # That is how a run looks that was stopped just before its end.
        assert not finished_results(study).complete
        compares_again = True
    if compares_again:
        satpred.compare(TABLE, "Churn", study.folder, **CHOSEN)
    assert figures(study.folder) == whole[1]
    assert fits(study.folder)["linear.model"] == before["linear.model"]
    assert kept_drafts(finished_results(study).folder) == (Draft(3),)
    assert read_cases(run)[0].matrix.shape == (120, 4) and len(read_predictions(run, "cart")) == 120
    assert read_records(run, ("cart", "blend")).keys() == {"cart", "blend"}


def test_with_every_file_damaged_the_study_still_exports_whole(whole, study, tmp_path):
    for name in (*FILES, "field_cost.json"):
        emptied(run_folder(study) / name)
    archive = satpred.export_study(study.folder, tmp_path / "study.satpred")
    assert figures(satpred.import_study(archive, tmp_path / "imported")) == whole[1]


def test_results_that_are_out_of_date_are_rebuilt_from_their_own_table(whole, study):
    lost(run_folder(study) / "run.json")
    other = satpred.compare(subscribers(90, seed=1), "Churn", models="linear").results.data
    store.change_table(study, other.table, other.recipe)
    assert satpred.load(study.folder).results.out_of_date and figures(study.folder) == whole[1]


def test_models_are_never_fed_rows_that_would_now_be_coded_otherwise(study, monkeypatch):
    def coded_otherwise(*given):
        dataset, plan = plan_run(*given)
        return replace(dataset, matrix=dataset.matrix[:, ::-1], fields=dataset.fields[::-1]), plan

    plan_run = rebuilding.plan_run
    monkeypatch.setattr(rebuilding, "plan_run", coded_otherwise)
    monkeypatch.setattr("satpred.api.comparison.plan_run", coded_otherwise)
    lost(run_folder(study) / "run.json")
    before = contents(study.folder)
    with pytest.raises(SatpredError, match="damaged; run the comparison again"):
        satpred.load(study.folder)
    assert contents(study.folder) == before and open_results(study) is None
    results = satpred.compare(TABLE, "Churn", study.folder, **CHOSEN).results
    own = results.plan.part == 0
    again = results.predictor("linear").predict(results.dataset.matrix[own], fold=0)
    np.testing.assert_allclose(again, results.predictions("linear")[own], atol=1e-6)
    assert results.run.fields[0].name == "Support"


def test_a_format_1_study_is_rebuilt_as_far_as_its_settings_are_known(tmp_path):
    study = store.open_study(shutil.copytree(FORMATS / "1" / "study", tmp_path / "study"))
    expected = json.loads((FORMATS / "1" / "expected.json").read_text())["probabilities"]["blend"]
    run, settings = run_folder(study), last_settings(study)
    halved(run / "matrix.npy")
    scored = satpred.predict(study.folder, study.source, model="blend")
    assert scored["probability"][:5].tolist() == pytest.approx(expected, abs=1e-7)
    halved(run / "run.json")
    with pytest.raises(SatpredError, match="damaged; run the comparison again"):
        satpred.load(study.folder)
    again = satpred.compare(
        study.source, "Churn", study.folder, exclude="Plan", models=settings.models, folds=2
    )
    assert set(again.results.ranked) == {"linear", "blend", "cart", "baseline"}


def test_what_a_reader_rebuilds_never_replaces_a_newer_comparison(study, monkeypatch):
    stump = CHOSEN | {"parameters": {"cart": {"depth": 1}}}

    def overtaken(*given):
        monkeypatch.undo()
        finished = list(rebuilding.train_models(*given))
        satpred.compare(TABLE, "Churn", study.folder, **stump)
        return finished

    emptied(run_folder(study) / "cart.json")
    monkeypatch.setattr(rebuilding, "train_models", overtaken)
    satpred.load(study.folder)
    saved = read_records(run_folder(study), ("cart",))["cart"]
    assert saved.scores == satpred.compare(TABLE, "Churn", **stump).results.records["cart"].scores


def edit_run(study, change):
    path = run_folder(study) / "run.json"
    change(run := json.loads(path.read_text()))
    path.write_text(json.dumps(run))


def test_a_model_that_once_finished_is_rebuilt_whatever_time_it_takes(whole, study):
    edit_run(study, lambda run: run["settings"].update(time_limit=1e-9))
    emptied(run_folder(study) / "cart.json")
    assert figures(study.folder)[1:] == whole[1][1:]


def test_a_damaged_checksum_costs_no_model_and_no_scenario(study):
    before = fits(study.folder)
    edit_run(study, lambda run: run.update(matrix_checksum=1))
    results = satpred.compare(TABLE, "Churn", study.folder, **CHOSEN).results
    assert (fits(study.folder), kept_drafts(results.folder)) == (before, (Draft(3),))


def test_damaged_scenarios_block_neither_the_study_nor_its_export(whole, study, tmp_path):
    halved(run_folder(study) / "scenarios.json")
    assert kept_drafts(finished_results(study).folder) == ()
    archive = satpred.export_study(study.folder, tmp_path / "study.satpred")
    assert figures(satpred.import_study(archive, tmp_path / "imported")) == whole[1]
