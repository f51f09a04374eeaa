"""A study's folder, and several people changing it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from satpred.comparison.settings import Settings
from satpred.data.database.source import DatabaseSource
from satpred.data.table import table_from_frame
from satpred.errors import SatpredError
from satpred.models.catalogue import CATALOGUE
from satpred.study import store
from satpred.study.leftovers import PARTIAL
from satpred.study.library import find_folder, study_folders, study_from_upload
from satpred.study.model_files import load_model
from satpred.study.record import table_path
from satpred.study.results import finished_results
from satpred.study.runs import RUNS_KEPT, finished_keys, run_folder
from satpred.study.training import complete_run
from tests.studies import QUICK, begun, contents, leftovers, new_study, trained
from tests.tables import subscribers


@pytest.fixture
def study(tmp_path):
    return new_study(tmp_path / "study")


def test_of_several_people_saving_at_once_one_wins_and_the_rest_are_told(study):
    with ThreadPoolExecutor(6) as people:
        tries = [people.submit(store.rename, study, f"name {number}") for number in range(6)]
    [winner] = [one.result() for one in tries if not one.exception()]
    assert store.open_study(study.folder) == winner
    assert sum("Someone else changed" in str(one.exception()) for one in tries) == 5


def test_no_change_to_a_stale_study_leaves_a_trace(study):
    recipe = replace(study.data.recipe, drop_repeats=True)
    stale = trained(store.change_recipe(study, recipe))
    # The same run with other models: nothing else in the manifest tells the two apart.
    begun(stale, replace(QUICK, models=("linear", "cart", "knn")))
    before = contents(study.folder)
    for change in (
        lambda: store.undo(stale),
        lambda: store.change_recipe(stale, replace(recipe, keep_together=False)),
        lambda: store.change_table(stale, table_from_frame(subscribers(seed=1), "new"), recipe),
        lambda: begun(stale, replace(QUICK, parameters={"cart": {"depth": 2.0}})),
    ):
        with pytest.raises(SatpredError, match="Someone else changed"):
            change()
    assert contents(study.folder) == before


def test_an_undone_table_leaves_the_disk_unless_a_run_needs_it(study):
    table = table_from_frame(subscribers(50, seed=1), "later")
    back = store.undo(store.change_table(study, table, study.data.recipe))
    assert len(back.data.table) == 120 and len(contents(study.folder / "tables")) == 1
    back = store.undo(trained(store.change_table(back, table, study.data.recipe)))
    results = finished_results(back)
    assert results.out_of_date and table_path(back.folder, results.run.version).exists()


@pytest.mark.parametrize("field", ["database", "imported_database"])
def test_undo_restores_where_each_table_came_from(tmp_path, field):
    billing, crm = DatabaseSource("billing", table="subscribers"), DatabaseSource("crm", table="x")
    study = new_study(tmp_path / "study", **{field: billing})
    first, recipe = study.manifest, study.data.recipe
    for rows, database in ((50, None), (60, crm)):
        table = table_from_frame(subscribers(rows), "later")
        study = store.change_table(study, table, recipe, database=database)
    study = store.change_recipe(study, replace(recipe, drop_repeats=True))
    seen = []
    for _step in range(2):
        study = store.undo(study)
        seen.append((study.manifest.database, study.manifest.imported_database))
    assert seen == [(crm, None), (None, None)]
    assert replace(store.undo(study).manifest, revision=0) == first
    assert contents(study.folder / "origins") == {}


def test_the_latest_runs_are_kept_with_their_models(study):
    study = trained(study)
    study = begun(begun(study, replace(QUICK, seed=1)))
    assert finished_keys(study, QUICK.keys) == list(QUICK.keys)
    for seed in range(2, 2 + RUNS_KEPT):
        study = begun(study, replace(QUICK, seed=seed))
    assert len(list((study.folder / "runs").iterdir())) == RUNS_KEPT
    assert finished_keys(begun(study), QUICK.keys) == []


def test_a_finished_run_stays_finished_when_the_catalogue_grows(study, monkeypatch):
    usual = Settings(folds=2)
    for key in CATALOGUE.keys() - set(QUICK.keys):
        monkeypatch.setitem(CATALOGUE, key, replace(CATALOGUE[key], in_quick=False))
    study = trained(study, usual)
    monkeypatch.setitem(CATALOGUE, "knn", replace(CATALOGUE["knn"], in_quick=True))
    assert finished_results(study).complete
    assert [record.key for record in complete_run(begun(study, usual))] == ["knn", "blend"]


def test_a_study_goes_into_an_empty_folder_and_never_among_other_files(tmp_path):
    (folder := tmp_path / "empty").mkdir()
    inode = folder.stat().st_ino
    assert new_study(folder) == store.open_study(folder) and folder.stat().st_ino == inode
    with pytest.raises(SatpredError, match="holds other files"):
        new_study(tmp_path)


@pytest.mark.parametrize("exists", [False, True])
def test_of_two_making_one_study_the_loser_is_told_so_and_leaves_no_trace(tmp_path, exists):
    folder = tmp_path / "study"
    if exists:
        folder.mkdir()
    with (
        pytest.raises(SatpredError, match="holds a study already"),
        store.drafting(folder) as draft,
    ):
        new_study(draft, rows=60)
        winner = new_study(folder)
        before = {name: held for name, held in contents(folder).items() if PARTIAL not in name}
    assert store.open_study(folder) == winner and contents(folder) == before
    assert leftovers(tmp_path) == []


def test_a_damaged_model_refits_and_a_damaged_table_gets_a_sentence(study):
    results = finished_results(study := trained(study))
    path, matrix = run_folder(study) / "linear.model", results.dataset.matrix
    expected = load_model(path).predict(matrix)
    path.write_bytes(path.read_bytes().replace(b"Trained", b"Unknown"))
    np.testing.assert_allclose(results.trained("linear").predict(matrix), expected)
    other = new_study(study.folder.with_name("other"))
    table_path(other.folder, other.manifest.version).write_bytes(b"PAR1")
    with pytest.raises(SatpredError, match="missing or damaged"):
        len(other.data.table)


def test_a_save_waits_for_a_reader_that_holds_the_file(study, monkeypatch):
    move, refusals = Path.replace, [PermissionError(), PermissionError()]

    def as_on_windows(path, place):
        if refusals:
            raise refusals.pop()
        return move(path, place)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    store.rename(study, "new")
    assert store.open_study(study.folder).name == "new"


def test_names_from_uploads_and_links_reach_no_path(home):
    with pytest.raises(SatpredError):
        study_from_upload("empty.csv", b"")
    study = study_from_upload("../../x <b>.csv", subscribers().to_csv(index=False).encode())
    assert study.name == "x <b>" and list(home.iterdir()) == study_folders() == [study.folder]
    assert find_folder(study.folder.name) == study.folder
    assert find_folder(f"../home/{study.folder.name}") is None
