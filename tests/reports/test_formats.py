import io
import json

import docx
import numpy as np
import openpyxl
import pytest

import satpred
from satpred.cli.main import main
from satpred.reports.content import Chapter, Report
from satpred.reports.files import SUFFIXES, make_document
from satpred.reports.outline import describe
from satpred.reports.word import word_file
from satpred.reports.workbook import HEADER_ROW, number_format
from satpred.study.insights.saved import importance_of
from satpred.study.result_table import THREE_PLACES, result_table
from satpred.study.results import open_results
from tests.reporting import AWKWARD, COMMENT, ID_START, STRAY_CELL, study_of, texts_of


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_format_holds_the_report_literally_and_names_nobody(study, suffix):
    report, texts = describe(study), texts_of(suffix, make_document(study, suffix).content)
    assert {*AWKWARD, study.name, *report.notices} <= set(texts)
    assert open_results(study).verdict_sentence in texts
    whole = " ".join(texts)
    assert [table.title for table in report.tables if table.title not in whole] == []
    assert "could not be read" in whole
    assert [private for private in (ID_START, COMMENT, STRAY_CELL) if private in whole] == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_individuals_appear_when_asked_for(study, suffix):
    texts = texts_of(suffix, make_document(study, suffix, rows=True).content)
    assert len({text for text in texts if text.startswith(ID_START)}) == 100
    assert any(STRAY_CELL in text for text in texts)
    assert any("lists individuals" in text for text in texts)


def test_the_workbook_keeps_numbers_and_runs_nothing(study):
    book = openpyxl.load_workbook(io.BytesIO(make_document(study, ".xlsx").content))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert [cell.value for cell in cells if cell.data_type == "f"] == []
    links = [cell.hyperlink for cell in cells if cell.hyperlink]
    assert [(link.target, link.location) for link in links] == [
        (None, f"'{name}'!A1") for name in book.sheetnames[1:]
    ]
    (sheet,) = (one for one in book if "Random forest" in one.title)
    first, strongest = sheet[HEADER_ROW + 2], importance_of(open_results(study)).columns[0]
    assert first[0].value == strongest.label
    assert first[2].value == pytest.approx(strongest.permutation, rel=1e-12)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (",.0f", "#,##0"),
        (".1%", "#,##0.0%"),
        ("+.2f", "+#,##0.00;-#,##0.00;#,##0.00"),
        ("p", '[<0.001]"< 0.001";0.000'),
        (None, "General"),
    ],
)
def test_excel_rounds_as_the_pages_do(spec, expected):
    assert number_format(spec) == expected


def test_without_a_browser_word_has_each_charts_table_and_the_reason(study):
    made, report = make_document(study, ".docx"), describe(study)
    document = docx.Document(io.BytesIO(made.content))
    assert "needs Chrome, Chromium or Edge" in made.notices[-1]
    assert made.notices[-1] in texts_of(".docx", made.content)
    assert len(document.inline_shapes) == 0
    captions = [one.text for one in document.paragraphs if one.style.name == "Caption"]
    assert len(captions) == len({*report.tables, *(chart.table for chart in report.charts)})


def test_a_wide_table_goes_on_under_its_first_column():
    numbers = ((f"C{at}", np.full(2, at), THREE_PLACES) for at in range(30))
    table = result_table("Wide", ("Item", ["a", "b"], None), *numbers)
    content, _reason = word_file(Report("Title", "", (), (Chapter("One", (table,)),)))
    parts = docx.Document(io.BytesIO(content)).tables
    headers = [[cell.text for cell in part.rows[0].cells] for part in parts]
    assert len(parts) > 1
    assert {header[0] for header in headers} == {"Item"}
    assert [name for header in headers for name in header[1:]] == list(table.frame)[1:]


def test_the_command_writes_in_the_language_asked_for(study, tmp_path, capsys):
    out = tmp_path / "report.HTML"
    assert main(["report", str(study.folder), "--out", str(out), "--lang", "vi", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["out"] == str(out)
    page = out.read_text(encoding="utf-8")
    assert '<html lang="vi">' in page
    assert "Bảng xếp hạng" in page


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("report.pdf", {}, "use .html, .docx or .xlsx"),
        ("absent/report.xlsx", {}, "could not be saved"),
        ("report.html", {"lang": "fr"}, "use en, vi"),
    ],
)
def test_bad_requests_are_refused_and_leave_nothing(study, tmp_path, name, options, said):
    with pytest.raises(satpred.SatpredError, match=said):
        satpred.report(study.folder, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_with_neither_scales_nor_models_is_described(tmp_path, suffix):
    study = study_of(tmp_path / "s", satpred.sample("fibre").head(30), None)
    texts = texts_of(suffix, make_document(study, suffix).content)
    assert "Read 30 rows and 16 columns." in texts
