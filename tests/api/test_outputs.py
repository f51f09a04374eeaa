"""What an output may replace."""

import gc
import os
import shutil
import tempfile

import docx
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import satpred
from satpred.api.outputs import writing_output
from satpred.cli.main import main
from satpred.errors import SatpredError
from satpred.reports import drawing
from tests.studies import contents, room_for
from tests.tables import subscribers

OUTPUTS = [
    *(("predict", ending) for ending in (".csv", ".xlsx", ".parquet")),
    *(("report", ending) for ending in (".html", ".docx", ".xlsx")),
    ("export", ".satpred"),
]
every_output = pytest.mark.parametrize(("command", "ending"), OUTPUTS)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    subscribers(120).to_csv(folder / "next.csv", index=False)
    satpred.compare(folder / "next.csv", "Churn", folder / "study", models="linear", folds=2)
    return folder / "study"


@pytest.fixture
def write(study, capsys, monkeypatch):
    """Run a command, and give what it said against the output; nothing if it wrote it."""
    monkeypatch.setattr(drawing.Chromium, "find_browser", lambda **_options: None)

    def run(command, out, *flags):
        table = [str(study.parent / "next.csv")] * (command == "predict")
        status = main([command, str(study), *table, "--out", str(out), *flags])
        said = capsys.readouterr().err
        assert status == (2 if said else 0)
        return said

    return run


def users_file(path):
    """With satpred's own column names and its name in it, but saved by someone else."""
    table = subscribers(5).assign(prediction="Made with satpred on 1 May 2026", probability=0.5)
    if path.suffix == ".xlsx":
        table.to_excel(path, index=False, engine="xlsxwriter")
    elif path.suffix == ".parquet":
        table.to_parquet(path)
    elif path.suffix == ".docx":
        docx.Document().save(path)
    else:
        table.to_csv(path, index=False)
    return path


@every_output
def test_a_users_file_is_replaced_only_by_force(write, tmp_path, command, ending):
    before = (out := users_file(tmp_path / f"survey{ending}")).read_bytes()
    assert "is not an output as satpred left it; give another name, or add --force" in write(
        command, out
    )
    assert contents(tmp_path) == {out.name: before}
    assert write(command, out, "--force") == "" and out.read_bytes() != before


def test_another_tools_predictions_are_the_users_file(write, tmp_path):
    table = pd.DataFrame({"Branch": ["Huế"], "prediction": ["Yes"], "probability": [0.5]})
    table.to_csv(tmp_path / "theirs.csv", index=False, encoding="utf-8-sig")
    pq.write_table(pa.table(table).replace_schema_metadata(), tmp_path / "theirs.parquet")
    before = contents(tmp_path)
    for name in before:
        assert "is not an output as satpred left it" in write("predict", tmp_path / name)
    assert contents(tmp_path) == before


@every_output
@pytest.mark.parametrize("language", ["en", "vi"])
def test_an_empty_file_and_an_earlier_output_are_replaced(
    write, home, tmp_path, command, ending, language
):
    (out := tmp_path / f"monthly{ending}").touch(0o600)
    assert write(command, out, "--lang", language) == ""
    for knows_of_it in (False, True):
        if not knows_of_it:
            shutil.rmtree(home)
        os.utime(out, (0, 0))
        assert write(command, out) == "" and out.stat().st_mtime > 0
    assert out.stat().st_mode & 0o777 == 0o600


@every_output
def test_an_output_that_someone_has_changed_is_theirs(write, tmp_path, command, ending):
    write(command, out := tmp_path / f"monthly{ending}")
    out.write_bytes(changed := out.read_bytes() + b"Called on Monday")
    assert "has changed since satpred wrote it" in write(command, out)
    assert out.read_bytes() == changed


@pytest.mark.parametrize(("command", "ending"), [("predict", ".csv"), ("report", ".html")])
def test_a_copy_is_an_output_until_someone_edits_it(write, tmp_path, command, ending):
    write(command, out := tmp_path / f"monthly{ending}")
    assert write(command, out.copy(tmp_path / f"copy{ending}")) == ""
    (calls := tmp_path / f"calls{ending}").write_bytes(out.read_bytes() + b"Called on Monday")
    assert "is not an output as satpred left it" in write(command, calls)


def test_every_output_from_before_the_receipts_is_replaced_in_its_turn(write, home, tmp_path):
    outs = [tmp_path / "north.csv", tmp_path / "south.csv"]
    for out in outs:
        write("predict", out)
        out.write_bytes(out.read_bytes().rsplit(b"\r\n", 2)[0])
    shutil.rmtree(home)
    assert [write("predict", out) for out in outs] == ["", ""]


def test_an_output_never_joins_the_folder_that_is_being_scored(study, tmp_path):
    subscribers(5).to_parquet(tmp_path / "a.parquet")
    before = contents(tmp_path)
    for name in ("a.parquet", "scored.parquet"):
        with pytest.raises(SatpredError, match="part of the input"):
            satpred.predict_file(study, tmp_path, tmp_path / name, force=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("command", ["predict", "report"])
def test_a_copy_saved_from_a_spreadsheet_is_theirs(write, tmp_path, command):
    write(command, out := tmp_path / "monthly.xlsx")
    book = openpyxl.load_workbook(out)
    book.properties.created = book.properties.created.replace(year=2020)
    book.active["B3"] = "Called on Monday"
    book.save(copy := tmp_path / "calls.xlsx")
    assert "is not an output as satpred left it" in write(command, copy)


@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_nothing_is_written_inside_a_study(write, study, tmp_path, flags):
    other = shutil.copytree(study, tmp_path / "other")
    [table] = other.glob("tables/*.parquet")
    (tmp_path / "link.parquet").symlink_to(table)
    (tmp_path / "tables").symlink_to(table.parent)
    before = contents(other)
    for command, out in (
        ("predict", next(study.glob("runs/*/cases.parquet"))),
        ("predict", table),
        ("predict", tmp_path / "link.parquet"),
        ("predict", tmp_path / "tables" / table.name),
        ("report", other / "report.html"),
        ("export", other / "recipes" / ".." / "copy.satpred"),
    ):
        assert "is inside the study" in write(command, out, *flags)
    assert contents(other) == before


def test_no_study_is_made_inside_another(study, tmp_path):
    archive, before = satpred.export_study(study, tmp_path / "copy.satpred"), contents(study)
    with pytest.raises(SatpredError, match="is inside the study"):
        satpred.import_study(archive, study / "runs" / "inner")
    with pytest.raises(SatpredError, match="is inside the study"):
        satpred.compare(subscribers(60), "Churn", study / "inner", models="linear")
    assert contents(study) == before


def test_force_replaces_neither_the_input_nor_a_folder(write, study, tmp_path):
    assert "overwrite the input" in write("predict", study.parent / "next.csv", "--force")
    (tmp_path / "folder.csv").mkdir()
    assert "is not a file" in write("predict", tmp_path / "folder.csv", "--force")


def test_a_file_saved_while_the_output_is_written_stays(tmp_path):
    out = tmp_path / "scored.csv"
    with pytest.raises(SatpredError, match="exists"), writing_output(out, force=False) as partial:
        partial.write_text("ours")
        out.write_text("theirs")
    assert contents(tmp_path) == {"scored.csv": b"theirs"}


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".parquet"])
@pytest.mark.filterwarnings("ignore::ResourceWarning")  # XlsxWriter's, of its temporary files
def test_a_full_disk_leaves_last_months_output_and_no_rows(study, tmp_path, monkeypatch, ending):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    satpred.predict_file(study, subscribers(5), out := tmp_path / f"scored{ending}")
    before = contents(tmp_path)
    with pytest.raises(SatpredError, match="The disk is full"), room_for(3000):
        satpred.predict_file(study, subscribers(400), out)
    gc.collect()
    assert contents(tmp_path) == before


def test_a_long_comment_costs_its_row_nothing_and_the_cut_is_told(study, tmp_path):
    table = subscribers(3).assign(Comment=["short", "x" * 40_000, "short"])
    check = satpred.predict_file(study, table, tmp_path / "scored.xlsx")
    written = pd.read_excel(tmp_path / "scored.xlsx", engine="openpyxl")
    assert written["probability"].tolist() == pytest.approx(
        satpred.predict(study, table)["probability"].tolist()
    )
    assert "1 cell is too long for Excel" in " ".join(str(one.message) for one in check.findings)
