"""A study as one file, and files that only pretend to be one."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import satpred
from satpred.cli.main import main
from satpred.data.database.source import DatabaseSource
from satpred.data.samples.catalogue import SAMPLES
from satpred.errors import SatpredError
from satpred.study import archive, store
from satpred.study.insights.what_if import Draft, keep_draft, kept_drafts
from satpred.study.library import study_from_upload
from satpred.study.refresh import refresh_study
from satpred.study.results import finished_results
from tests.studies import fits, new_study, trained
from tests.tables import subscribers


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sender")
    subscribers(120).to_csv(source := folder / "subscribers.csv", index=False)
    study = trained(new_study(folder / "study", source=source))
    keep_draft(finished_results(study), Draft(3, ((1, 50.0),)))
    (study.folder / "job.json").write_text('{"language": "en"}')
    return study, satpred.export_study(study.folder, folder / "sent.satpred")


def test_a_study_arrives_with_its_results_and_predicts_the_same(exported, tmp_path):
    sent, file = exported
    got = store.open_study(satpred.import_study(file, tmp_path / "got"))
    assert fits(got.folder) == {} and not (got.folder / "job.json").exists()
    assert got.name == sent.name and got.source.read_bytes() == sent.source.read_bytes()
    assert finished_results(got).records == finished_results(sent).records
    assert kept_drafts(finished_results(got).folder) == (Draft(3, ((1, 50.0),)),)
    later = subscribers(20, seed=5)
    pd.testing.assert_frame_equal(
        satpred.predict(got.folder, later), satpred.predict(sent.folder, later)
    )


@pytest.mark.parametrize("key", ["irrigation", "fibre", "employees"])
def test_a_sample_travels_through_the_commands_without_earlier_tables(key, tmp_path, capsys):
    sample, folder = SAMPLES[key], tmp_path / "study"
    for rows in (150, 160):
        satpred.compare(sample.generate(rows=rows), sample.target, folder, models="cart", folds=2)
    file, got = str(tmp_path / "one.satpred"), tmp_path / "got"
    assert main(["export", str(folder), "--out", file]) == 0
    capsys.readouterr()
    assert main(["import", file, "--out", str(got), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["study"] == str(got)
    assert satpred.load(got).verdict == satpred.load(folder).verdict
    assert len(store.undo(store.open_study(got)).data.table) == 160
    assert len(list((got / "tables").iterdir())) == 1
    assert main(["import", file, "--out", str(got)]) == 2
    assert main(["export", str(folder), "--out", str(folder / "study.json")]) == 2
    assert "holds a study already" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["telco.csv", "vn_gforms_job_satisfaction.xlsx"])
def test_an_upload_of_a_real_file_travels(name, real_data, tmp_path):
    sent = trained(study_from_upload(name, (real_data / name).read_bytes()))
    file = satpred.export_study(sent.folder, tmp_path / "sent.satpred")
    got = store.open_study(satpred.import_study(file, tmp_path / "got"))
    pd.testing.assert_frame_equal(got.data.cleaned.frame, sent.data.cleaned.frame)
    assert finished_results(got).records == finished_results(sent).records


def name_of(members, ending):
    return next(name for name in members if name.endswith(ending))


def adding(name):
    return lambda members: members | {name.format(run=name_of(members, "run.json")[:-9]): b"{}"}


def setting(ending, **values):
    def change(members):
        name = name_of(members, ending)
        return members | {name: json.dumps(json.loads(members[name]) | values).encode()}

    return change


def swapping(ending, content):
    return lambda members: members | {name_of(members, ending): content(members)}


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def repacked(file, change=dict, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file) as original:
        members = change({name: original.read(name) for name in original.namelist()})
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as forged:
        for name, content in members.items():
            forged.writestr(name, content)
    return packed


FAULTS = {
    "a path that leaves the folder": adding("../outside.json"),
    "a fitted model": adding("{run}/linear.model"),
    "a job": adding("job.json"),
    "a file that nothing names": adding("{run}/extra.json"),
    "no manifest": lambda members: {k: v for k, v in members.items() if k != "study.json"},
    "no table": lambda members: {k: v for k, v in members.items() if not k.startswith("tables")},
    "a run outside the folder": setting("study.json", run="../../elsewhere"),
    "a date that is none": setting("study.json", created="yesterday"),
    "a record under another key": setting("linear.json", key="../../linear"),
    "a blend of itself": setting("blend.json", weights={"blend": 1.0}),
    "settings out of bounds": setting("run.json", settings={"folds": 10**9}),
    "a template with attributes": setting(
        "linear.json", notes=[{"template": "{a.__class__}", "values": {"a": 1}}]
    ),
    "a template of any width": setting(
        "linear.json", notes=[{"template": "{a:99999}", "values": {"a": 1}}]
    ),
    "a pickled matrix": swapping("matrix.npy", lambda _: saved(np.array([{}]))),
    "a matrix of another shape": swapping("matrix.npy", lambda _: saved(np.ones((2, 2), "f4"))),
    "predictions of another shape": swapping(
        "linear.parquet", lambda members: members[name_of(members, "cases.parquet")]
    ),
    "an altered upload": swapping(".csv", lambda _: b"a,b\n1,2\n"),
    "a scenario for no row": swapping("scenarios.json", lambda _: b'[{"start": 999}]'),
}


def assert_refused(file, folder, sentence="is damaged or is not a study"):
    with pytest.raises(SatpredError, match=sentence):
        archive.import_archive(file, folder / "got", "sent.satpred")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_archive_is_refused_and_leaves_nothing(exported, tmp_path, fault):
    assert_refused(repacked(exported[1], FAULTS[fault]), tmp_path)


def test_cut_off_oversized_and_newer_archives_are_refused(exported, tmp_path, monkeypatch):
    file = exported[1]
    assert_refused(io.BytesIO(file.read_bytes()[:-100]), tmp_path)
    assert_refused(repacked(file, method=zipfile.ZIP_BZIP2), tmp_path)
    newer = repacked(repacked(file, setting("study.json", format=2)), adding("novel/part"))
    assert_refused(newer, tmp_path, "newer satpred; upgrade")
    with monkeypatch.context() as patch:
        patch.setattr(archive, "MOST_UNPACKED_BYTES", 10_000)
        assert_refused(file, tmp_path, "may hold up to")
    assert archive.import_archive(repacked(file), tmp_path / "got", "sent.satpred").name == "study"


def test_an_imported_query_is_off_until_it_is_seen_and_allowed(tmp_path, monkeypatch, capsys):
    source = DatabaseSource("billing", query="SELECT secret \x1b[2K\rFROM lines")
    sent = new_study(tmp_path / "sent", database=source)
    file = satpred.export_study(sent.folder, tmp_path / "sent.satpred")
    got = satpred.import_study(file, tmp_path / "got")
    read = []

    def read_database(wanted, _on_rows):
        read.append(wanted)
        return sent.data.table

    monkeypatch.setattr("satpred.study.refresh.read_database", read_database)
    for answer, reads in (("", []), ("yes\n", [source])):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        with pytest.raises(SatpredError):
            refresh_study(store.open_study(got))
        assert main(["allow-refresh", str(got)]) == 0 and read == []
        assert r"SELECT secret \x1b[2K\rFROM lines" in capsys.readouterr().err
        assert main(["refresh", str(got)]) == (0 if reads else 2) and read == reads
