"""Tables laid out as reports, with titles, totals and signatures."""

import pytest
import xlwt

from satpred.data.reading.files import read_table

HEADER = "Khách hàng;Tỉnh;Cước;Rời mạng\n"
BODY = "".join(f"K{row};Huế;{100 + row};Không\n" for row in range(20))


def read(tmp_path, text):
    (tmp_path / "report.csv").write_text(text, encoding="utf-8")
    return read_table(tmp_path / "report.csv")


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", ";TỔNG CỘNG (20 khách hàng);2190;\n"),
        ("", "Total fees;;2190;\nAverage fee;;110;\n"),
        ("", "Tổng;;2190;\n;;;\n;;Huế, ngày 3 tháng 4 năm 2024;\n;Người lập;Giám đốc;\n"),
        ("Report;Q1 2024;Region;North\n\n", ""),
    ],
)
def test_only_the_table_is_read(tmp_path, above, below):
    table = read(tmp_path, above + HEADER + BODY + below)
    assert (table.names, len(table)) == (HEADER.strip().split(";"), 20)


def test_a_firm_whose_name_opens_like_a_total_stays(tmp_path):
    assert len(read(tmp_path, HEADER + BODY + "Tổng công ty Điện;;640;\n")) == 21


def test_an_old_excel_workbook(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("Notes").write(0, 0, "Synthetic")
    sheet = book.add_sheet("Dữ liệu")
    rows = [["Báo cáo"], [], ["Mã", "Cước"], *([f"00{n}", n + 0.5] for n in range(12))]
    for row, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            sheet.write(row, place, cell)
    book.save(str(tmp_path / "old.xls"))
    table = read_table(tmp_path / "old.xls")
    assert table.source.options.sheet == "Dữ liệu"
    assert table.cells.to_dict("list") == {
        "Mã": [f"00{n}" for n in range(12)],
        "Cước": [n + 0.5 for n in range(12)],
    }


@pytest.mark.parametrize("units", ["-;-;-;-", ";–;–;", "[-];[-];[-];[-]", "-----;---;----;----"])
def test_a_row_of_dashes_under_the_header_is_no_respondent(tmp_path, units):
    table = read(tmp_path, f"{HEADER}{units}\n{BODY}")
    assert (table.names, table.labels) == (HEADER.strip().split(";"), {})
    assert table.cells["Cước"].tolist() == [str(fee) for fee in range(100, 120)]
    assert [finding.code for finding in table.findings] == ["header_rows"]


def test_a_first_respondent_who_answered_little_stays(tmp_path):
    assert len(read(tmp_path, f"{HEADER}K99;-;-;-\n{BODY}")) == 21
