import io

import openpyxl
import pandas as pd
import pytest

from satpred.data.export import table_bytes, table_writer, workbook_bytes

CELLS = ["=1+1", "@SUM(A1)", "{=1+1}", "-2+3", "-5", "007", "Hà Nội"]
FRAME = pd.DataFrame({"=Text": CELLS, "Long": [10**17 + 1] * 7, "Fee": [-1.5] * 6 + [None]})


def test_csv_has_a_bom_and_no_formula():
    lines = table_bytes(FRAME, ".csv").decode().splitlines()
    guarded = ["\ufeff'=Text", "'=1+1", "'@SUM(A1)", "{=1+1}", "'-2+3", "-5", "007", "Hà Nội"]
    assert [line.split(",")[0] for line in lines] == guarded
    assert lines[1].endswith(",100000000000000001,-1.5")


def test_csv_cells_come_back_as_they_were():
    text = ['a,"b"', "two\nlines", None, '=A1,"x"']
    frame = pd.DataFrame({"a,b": text, "id": [12345678901.0, None, 2, 3], "p": [0.1, 1e-9, 1, 2]})
    back = pd.read_csv(io.BytesIO(table_bytes(frame, ".csv")), dtype=str, keep_default_na=False)
    assert back["a,b"].tolist() == [*text[:2], "", "'" + text[3]]
    assert back["id"].tolist() == ["12345678901", "", "2", "3"]
    assert back["p"].astype(float).tolist() == frame["p"].tolist()


def test_a_workbook_holds_text_as_text_under_legal_sheet_names():
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"a/b": FRAME, "A?B": FRAME})))
    assert book.sheetnames == ["a b", "A B (2)"]
    assert [(cell.value, cell.data_type) for cell in book["a b"]["A"]] == [
        (text, "s") for text in ("=Text", *CELLS)
    ]
    assert [cell.value for cell in book["a b"][8]] == ["Hà Nội", "100000000000000001", None]


def test_batches_are_joined():
    table_writer(".parquet")([FRAME[:3], FRAME[3:]], file := io.BytesIO())
    pd.testing.assert_frame_equal(pd.read_parquet(file), FRAME)


@pytest.mark.parametrize("letter", ["x", "ệ", "😀"])
def test_a_cell_too_long_for_excel_is_cut_and_marked_and_its_row_is_whole(letter):
    most = 32_767 * 2 // len(letter.encode("utf-16-le"))
    frame = pd.DataFrame({"note": [letter * most, letter * (most + 1)], "p": [0.25, 0.75]})
    [finding] = table_writer(".xlsx")([frame.assign(last="end")], file := io.BytesIO())
    whole, cut = list(openpyxl.load_workbook(file).active.values)[1:]
    assert whole == (letter * most, 0.25, "end") and cut[1:] == (0.75, "end")
    assert cut[0].lstrip(letter) == f"… [cut from {most + 1:,} characters]"
    assert 32_766 <= len(cut[0].encode("utf-16-le")) // 2 <= 32_767
    assert (finding.code, finding.message.values) == ("cells_cut", {"n": 1})


@pytest.mark.parametrize("cell", ["=1+1", "  @A1", "\tA1", "+A1"])
@pytest.mark.parametrize("row", [0, 2])
def test_one_formula_among_plain_cells_is_defused(cell, row):
    cells = ["plain", "a-b", "c"]
    cells[row] = cell
    lines = table_bytes(pd.DataFrame({"a": cells}), ".csv").decode().split("\r\n")
    assert lines[1:] == [*cells[:row], "'" + cell, *cells[row + 1 :], ""]


def test_a_table_without_rows_is_its_header():
    assert table_bytes(FRAME[:0], ".csv").decode() == "\ufeff'=Text,Long,Fee\r\n"
