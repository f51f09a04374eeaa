import io

import openpyxl
import pandas as pd
import pytest

from satpred.data.export import table_bytes, workbook_bytes, write_batches
from satpred.errors import SatpredError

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


def test_batches_are_joined_and_a_failure_leaves_the_old_file(tmp_path):
    def failing():
        yield FRAME
        raise SatpredError("stopped")

    write_batches([FRAME[:3], FRAME[3:]], tmp_path / "out.parquet")
    with pytest.raises(SatpredError, match="stopped"):
        write_batches(failing(), tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), FRAME)
    assert [path.name for path in tmp_path.iterdir()] == ["out.parquet"]


@pytest.mark.parametrize("cell", ["=1+1", "  @A1", "\tA1", "+A1"])
@pytest.mark.parametrize("row", [0, 2])
def test_one_formula_among_plain_cells_is_defused(cell, row):
    cells = ["plain", "a-b", "c"]
    cells[row] = cell
    lines = table_bytes(pd.DataFrame({"a": cells}), ".csv").decode().split("\r\n")
    assert lines[1:] == [*cells[:row], "'" + cell, *cells[row + 1 :], ""]


def test_a_table_without_rows_is_its_header():
    assert table_bytes(FRAME[:0], ".csv").decode() == "\ufeff'=Text,Long,Fee\r\n"
