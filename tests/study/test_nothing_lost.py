"""Kills at every step of the work, and a disk that fills at any point of a save."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import satpred
from satpred.data.table import table_from_frame
from satpred.errors import SatpredError
from satpred.study import leftovers as sweeping
from satpred.study import store
from satpred.study.archive import import_archive
from satpred.study.library import study_folders, sweep_library
from satpred.study.planning import plan_run
from satpred.study.results import finished_results, open_results
from satpred.study.runs import begin_run, read_cases, run_folder
from satpred.study.training import complete_run
from tests.studies import QUICK, contents, fits, leftovers, new_study, room_for, trained
from tests.study.killing import RETUNED
from tests.tables import subscribers

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="The kills need fork")


@pytest.fixture
def time_has_passed(monkeypatch):
    monkeypatch.setattr(sweeping, "FOLDER_PATIENCE", -1)
    monkeypatch.setattr(sweeping, "FILE_PATIENCE", -1)


def attempts(work, folder):
    command = [sys.executable, "-m", "tests.study.killing", work, str(folder)]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    return sorted(folder.glob("attempt-*"))


def scores(study):
    return {key: record.scores for key, record in finished_results(study).records.items()}


@forks
@pytest.mark.usefixtures("time_has_passed")
def test_a_job_killed_at_any_step_keeps_its_models_and_ends_with_the_same_scores(tmp_path):
    new_study(tmp_path / "start" / "study")
    whole = trained(new_study(tmp_path / "whole"))
    expected = {False: scores(whole), True: scores(trained(whole, RETUNED))}
    assert expected[False]["cart"] != expected[True]["cart"]
    kept_counts = set()
    for home in attempts("job", tmp_path):
        study = store.open_study(home / "study")
        results, before = open_results(study), fits(home)
        kept = results.ranked if results else []
        kept_counts.add(len(kept))
        if study.manifest.run is None:
            study = trained(study)
        assert not {record.key for record in complete_run(study)} & set(kept)
        results = finished_results(study)
        assert scores(study) == expected[results.run.settings == RETUNED]
        assert np.isfinite(results.predictor("blend").predict(results.dataset.matrix)).all()
        for name in {f"{key}.model" for key in kept} & set(before):
            assert fits(home)[name] == before[name]
        sweeping.sweep(study.folder, deep=True)
        assert leftovers(home) == []
    assert kept_counts == {0, 1, 2, 3, 4}


@forks
@pytest.mark.usefixtures("time_has_passed")
def test_killed_while_made_or_deleted_a_study_is_whole_or_gone(tmp_path, monkeypatch):
    (tmp_path / "start").mkdir()
    names, littered = set(), 0
    for home in attempts("life", tmp_path):
        monkeypatch.setenv("SATPRED_HOME", str(home))
        littered += bool(leftovers(home))
        for study in map(store.open_study, listed := study_folders()):
            names.add(study.name)
            assert len(study.data.dataset.rows) == 120
        sweep_library()
        assert list(home.iterdir()) == listed and leftovers(home) == []
    assert names == {"study", "renamed"} and littered > 10


def test_a_sweep_spares_what_is_in_use(tmp_path):
    (fresh := tmp_path / sweeping.partial_name()).touch()
    (stale := tmp_path / sweeping.partial_name()).touch()
    (own := tmp_path / ".partial-notes").touch()
    with sweeping.scratch(tmp_path) as held:
        for path in (stale, held, own):
            os.utime(path, (0, 0))
        sweeping.sweep(tmp_path)
        assert set(tmp_path.iterdir()) == {fresh, held, own}


@pytest.mark.parametrize("room", [0, 100, 1500])
def test_a_full_disk_refuses_each_save_and_changes_nothing(tmp_path, room):
    study = trained(new_study(tmp_path / "study"))
    satpred.export_study(study.folder, archive := tmp_path / "old.satpred")
    table, recipe = table_from_frame(subscribers(seed=1), "later"), study.data.recipe
    reseeded = replace(QUICK, seed=1)
    planned = plan_run(study.data.table, recipe, reseeded)
    saves = [
        lambda: new_study(tmp_path / "other"),
        lambda: store.change_table(study, table, recipe),
        lambda: store.change_recipe(study, replace(recipe, drop_repeats=True)),
        lambda: begin_run(study, reseeded, *planned),
        lambda: satpred.export_study(study.folder, archive),
        lambda: import_archive(archive, tmp_path / "other", archive.name),
    ]
    before = contents(tmp_path)
    for save in saves + [lambda: store.rename(study, "new")] * (room <= 100):
        with pytest.raises(SatpredError, match="The disk is full"), room_for(room):
            save()
        assert contents(tmp_path) == before and leftovers(tmp_path) == []
    assert not (tmp_path / "other").exists()


def test_a_disk_that_fills_at_the_last_byte_of_the_matrix_is_noticed(tmp_path):
    study = new_study(tmp_path / "study", rows=2000)
    dataset, plan = plan_run(study.data.table, study.data.recipe, QUICK)
    size = 128 + dataset.matrix.nbytes
    with pytest.raises(SatpredError, match="The disk is full"), room_for(size - 1):
        begin_run(study, QUICK, dataset, plan)
    with room_for(size):
        study = begin_run(study, QUICK, dataset, plan)
    np.testing.assert_array_equal(read_cases(run_folder(study))[0].matrix, dataset.matrix)
