import datetime
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from satpred.data.cleaning import clean
from satpred.data.coding import build_dataset, code_rows
from satpred.data.proposal import guess_target, propose_recipe
from satpred.data.reading import delimited, limits
from satpred.data.reading.files import read_batches, read_table
from satpred.data.table import ReadOptions, find_column, load_table, save_table
from satpred.errors import SatpredError
from satpred.study.columns import read_sentence
from tests.tables import counted, subscribers, table_of


@pytest.fixture
def written(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def test_blank_repeated_and_broken_headers_get_distinct_names(written):
    table = read_table(written('," Fee ",Fee,"Two\nlines",\nx,1,2,3,\ny,4,5,6,\n'))
    assert table.names == ["Column 1", "Fee", "Fee (2)", "Two lines"]


def test_every_skipped_row_is_counted(written):
    text = "Report\n\nName,Fee,Town\nA,1,X\n,,\nB,2,Y\nName,Fee,Town\nC,3\nTotal,6,\n\nSource: HR\n"
    table = read_table(written(text))
    assert table.cells.fillna("").to_numpy().tolist() == [
        ["A", "1", "X"],
        ["B", "2", "Y"],
        ["C", "3", ""],
    ]
    assert counted(table.findings) == {
        "title_rows": 1,
        "empty_rows": 2,
        "footer_rows": 2,
        "repeated_header_rows": 1,
    }


def test_an_unlabelled_totals_row_goes_but_an_answer_of_average_stays(written):
    rows = "".join(f"P{at},{at}\n" for at in range(1, 8))
    assert len(read_table(written(f"Name,Fee\n{rows},28\n"))) == 7
    assert len(read_table(written(f"Name,Fee\n{rows},27\n"))) == 8
    assert len(read_table(written("No,Food\n1,Good\n2,Poor\n3,Average\n"))) == 3
    assert len(read_table(written("Food,Age\nGood,30\nPoor,41\nAverage,52\n"))) == 3


def test_surveymonkey_headers_are_joined(written):
    table = read_table(
        written(
            "Respondent ID,Do you agree?,Rate us,,\n,Response,Speed,Price,Staff\n"
            "11,Yes,1,2,3\n12,No,3,4,5\n"
        )
    )
    rated = ["Rate us [Speed]", "Rate us [Price]", "Rate us [Staff]"]
    assert (table.names, len(table)) == (["Respondent ID", "Do you agree?", *rated], 2)


@pytest.mark.parametrize("import_ids", [True, False])
def test_qualtrics_questions_become_labels(written, import_ids):
    third = ",".join(['"{""ImportId"":""x""}"'] * 3) + "\n"
    rows = "2024-01-05 10:00:00,4,5\n2024-01-06 11:30:00,2,3\n"
    table = read_table(
        written(f"StartDate,Q1,Q2\nStart Date,How fast?,How kind?\n{third * import_ids}{rows}")
    )
    assert (table.names, len(table), table.labels["Q2"]) == (
        ["StartDate", "Q1", "Q2"],
        2,
        "How kind?",
    )


def test_a_row_of_units_joins_the_labels_but_a_row_of_blanks_is_data(written):
    rows = "A,1.5,20\nB,2.5,30\n"
    table = read_table(written(f"Farm,Area,Yield\n,ha,(kg)\n{rows}"))
    assert (len(table), table.labels) == (2, {"Area": "Area (ha)", "Yield": "Yield (kg)"})
    assert len(read_table(written(f"Farm,Area,Yield\n,$,-\n{rows}"))) == 2
    assert len(read_table(written(f"Farm,Area,Yield\nC,NULL,#N/A\n{rows}"))) == 3


def test_a_table_without_headers_keeps_its_first_row(written):
    table = read_table(written("5.1,3.5,a\n4.9,3.0,b\n4.7,3.2,a\n"))
    assert (len(table), table.names[0]) == (3, "Column 1")
    assert read_table(written("Town,2023,2024\nA,5,6\nB,7,8\n")).names == ["Town", "2023", "2024"]


def test_the_user_can_name_the_header_row_and_the_encoding(written):
    path = written("a,b\nГород,Цена\nКиев,1\n".encode("cp1251"))
    table = read_table(path, ReadOptions(header_row=2, encoding="cp1251"))
    assert table.cells.to_dict("list") == {"Город": ["Киев"], "Цена": ["1"]}


def test_an_accent_far_down_the_file_decides_the_encoding(written):
    text = "Town,Fee\n" + "Paris,10\n" * 40_000 + "Orléans,20\n"
    assert read_table(written(text.encode("cp1252"))).cells["Town"].iloc[-1] == "Orléans"


def test_batches_hold_the_same_rows_as_the_whole(written, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 4096)
    rows = [f"{at},x" if at % 97 == 0 else f'{at},x,"two\nlines"' for at in range(1, 3000)]
    path = written("Title\nNo,Plan,Note\n" + "\n".join(rows) + "\nTotal,,\n")
    batches = list(read_batches(path))
    joined = pd.concat([batch.cells for batch in batches], ignore_index=True)
    assert len(batches) > 2
    assert joined["No"].tolist() == [str(at) for at in range(1, 3000)]
    pd.testing.assert_frame_equal(joined, read_table(path).cells)


def test_the_sheet_with_the_data_is_chosen_and_another_can_be(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"Variable": ["Fee"], "Meaning": ["Monthly"]}).to_excel(
            book, sheet_name="Key", index=False
        )
        subscribers(40).to_excel(book, sheet_name="Rows", index=False, startrow=3, startcol=2)
    table = read_table(tmp_path / "book.xlsx")
    assert (table.source.options, len(table)) == (ReadOptions("Rows", 4), 40)
    assert table.cells["Customer ID"].tolist() == subscribers(40)["Customer ID"].tolist()
    assert read_table(tmp_path / "book.xlsx", ReadOptions(" key")).names == ["Variable", "Meaning"]
    with pytest.raises(SatpredError, match="choose one of “Key”, “Rows”"):
        read_table(tmp_path / "book.xlsx", ReadOptions("Other"))


def test_stored_numbers_and_dates_mix_with_typed_ones(tmp_path):
    cells = {"Area": [1.125, "28,7", 3], "Day": [datetime.date(2024, 2, 1), "13/02/2024", "-"]}
    pd.DataFrame(cells).to_excel(tmp_path / "mixed.xlsx", index=False, engine="xlsxwriter")
    table = read_table(tmp_path / "mixed.xlsx")
    frame = clean(table, propose_recipe(table)).frame
    assert frame["Area"].tolist() == [1.125, 28.7, 3]
    assert frame["Day"].dt.strftime("%d %b").fillna("").tolist() == ["01 Feb", "13 Feb", ""]


def test_an_ods_file_is_read(tmp_path):
    def row(*cells):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, cells))}</table:table-row>"

    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheet = f'<table:table table:name="S">{row("Town", "Fee")}{row("Huế", "5")}</table:table>'
        book.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    assert read_table(tmp_path / "book.ods").cells.to_dict("list") == {
        "Town": ["Huế"],
        "Fee": ["5"],
    }


def test_spss_labels_and_missing_codes_are_used_and_replayed(tmp_path):
    frame = pd.DataFrame({"sat": [1, 2, 3, 4, 5, 8, 3], "area": [1, 2, 3, 1, 2, 3, 1]}, dtype=float)
    pyreadstat.write_sav(
        frame,
        tmp_path / "survey.sav",
        column_labels=["Overall satisfaction", "Region"],
        variable_value_labels={"sat": {1: "Awful", 5: "Great"}, "area": {1: "N", 2: "S", 3: "W"}},
        missing_ranges={"sat": [{"lo": 7, "hi": 9}]},
    )
    table = read_table(tmp_path / "survey.sav")
    recipe = propose_recipe(table)
    sat, area = recipe.columns
    assert (sat.label, sat.levels) == ("Overall satisfaction", ("Awful", "2", "3", "4", "Great"))
    assert (area.kind, area.levels) == ("category", ("N", "S", "W"))
    assert clean(table, recipe).frame["sat"].mean() == 3
    later = table_of({"sat": ["Great", "1"], "area": ["2", "W"]})
    assert code_rows(later, recipe).matrix.tolist() == [[5, 1], [1, 2]]


def test_stata_labels_are_used(tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 2], "age": [30.5, np.nan, 41]})
    labels = {"sex": {1: "Male", 2: "Female"}}
    pyreadstat.write_dta(frame, tmp_path / "survey.dta", variable_value_labels=labels)
    table = read_table(tmp_path / "survey.dta")
    assert clean(table, propose_recipe(table)).frame["sex"].tolist() == ["Male", "Female", "Female"]


def test_parquet_and_the_saved_table_lose_nothing(tmp_path):
    frame = pd.DataFrame({"id": pd.array([2**62 + 1, None], "Int64"), "ok": [True, False]})
    frame.assign(day=pd.to_datetime(["2024-01-02", None])).to_parquet(tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet")
    save_table(table, tmp_path / "saved.parquet")
    pd.testing.assert_frame_equal(load_table(tmp_path / "saved.parquet").cells, table.cells)
    assert table.distinct("id").answers == [str(2**62 + 1), ""]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"\n \n", "empty"),
        ("a.csv", b"a,b\n", "empty"),
        ("a.csv", b"%PDF-1.7 ...", "not a table"),
        ("a.csv", bytes(range(256)) * 9, "no table of text"),
        ("a.csv", b"a,b\n1,2\n3,4\n5,6,7\n", "Row 4 has 3 cells"),
        ("a.csv", b'a,b\n1,2\n3,"x\n5,6\n7,8\n', "quotation mark"),
        ("a.xlsx", b"PK\x03\x04 cut off", "damaged"),
        ("a.sav", b"$FL2 cut off", "damaged"),
        ("a.dta", b"not Stata", "damaged"),
        ("a.parquet", b"PAR1 cut off", "damaged"),
        ("a.csv", b"x," * 10_001 + b"\n" + b"1," * 10_001, "10,000 columns"),
    ],
    ids=range(12),
)
def test_what_is_no_table_is_refused_with_its_cause(written, name, content, cause):
    with pytest.raises(SatpredError, match=cause):
        read_table(written(content, name))


def test_limits_are_checked_before_reading(written, tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Fee")
        sheet.write(1_000_000, 9000, 1)
    with pytest.raises(SatpredError, match="cells"):
        read_table(tmp_path / "stray.xlsx")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(SatpredError, match="unpacks"):
        read_table(tmp_path / "stray.xlsx")
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    with pytest.raises(SatpredError, match="100 rows"):
        read_table(written("a,b\n" + "1,2\n" * 500))


def test_a_column_is_found_in_any_case_or_the_nearest_is_named():
    assert find_column(["Monthly Fee", "Churn"], " monthly fee ") == "Monthly Fee"
    with pytest.raises(SatpredError, match="did you mean “Churn”"):
        find_column(["Monthly Fee", "Churn"], "chrun")


def test_prose_is_refused_as_one_column(written):
    table = read_table(written("Dear team\nThe rain came late.\nWe met on Monday.\n", "note.txt"))
    for use in (
        lambda: propose_recipe(table, "Churn"),
        lambda: propose_recipe(table, "Dear team"),
        lambda: build_dataset(table, propose_recipe(table)),
    ):
        with pytest.raises(SatpredError, match=r"“note\.txt” has only one column"):
            use()
    said = read_sentence(len(table), propose_recipe(table))
    assert said == "Read 2 rows and only one column; a study needs at least two."
    # An upload still opens, so that another sheet can be chosen.
    assert guess_target(propose_recipe(table_of({"Churn": ["Yes", "No"] * 5}))) is None
