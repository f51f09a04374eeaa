"""One table, written in many ways, is read back as the same table."""

import csv
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from satpred.data.cleaning import clean
from satpred.data.coding import build_dataset, code_rows
from satpred.data.proposal import propose_recipe
from satpred.data.reading.files import read_table

ROWS = 30
AGREEMENT = ["Rất không đồng ý", "Không đồng ý", "Bình thường", "Đồng ý", "Rất đồng ý"]
HEADERS = ["Mã KH", "Cước (VNĐ), tháng", "Diện tích", "Ngày ký", "Huyện", "Nước đủ", "Rời mạng"]
random = np.random.default_rng(3)
IDS = [f"{number:07d}" for number in random.permutation(5000)[:ROWS]]
FEES = random.integers(150, 2500, ROWS) * 1000
AREAS = random.integers(5, 30_000, ROWS) / 10
DAYS = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 700, ROWS), "D")
DISTRICTS = random.choice(["Gia Lâm", "Đông Anh", "Sóc Sơn; Mê Linh"], ROWS)
POINTS = np.resize([1, 2, 3, 4, 5], ROWS)
LEFT = random.choice(["Có", "Không"], ROWS)

styles = st.fixed_dictionaries(
    {
        "marks": st.sampled_from([".,", ",.", ". ", ".", ","]),
        "currency": st.sampled_from(["", " đ", " VND"]),
        "date": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y"]),
        "blank": st.sampled_from(["", " ", "N/A", "-", "NULL"]),
        "numbered": st.booleans(),
        "sloppy": st.booleans(),
        "title": st.booleans(),
        "totals": st.booleans(),
        "gaps": st.booleans(),
        "margin": st.booleans(),
    }
)
files = st.fixed_dictionaries(
    {
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1258", "decomposed"]),
        "delimiter": st.sampled_from(",;\t"),
        "ending": st.sampled_from(["\n", "\r\n", "\r"]),
        "trailing": st.booleans(),
        "quote_all": st.booleans(),
    }
)


def grid(style):
    def figure(value, spec):
        decimal, thousands = style["marks"][0], style["marks"][1:]
        return format(value, spec).translate({ord("."): decimal, ord(","): thousands})

    rows = [
        [
            IDS[at],
            figure(FEES[at], ",") + style["currency"],
            style["blank"] if at == 4 else figure(AREAS[at], ",.1f"),
            DAYS[at].strftime(style["date"]),
            DISTRICTS[at],
            f"{POINTS[at]}. " * style["numbered"] + AGREEMENT[POINTS[at] - 1],
            f"{LEFT[at].upper()} " if style["sloppy"] and at % 7 == 0 else LEFT[at],
        ]
        for at in range(ROWS)
    ]
    if style["gaps"]:
        rows[10:10] = [[""] * 7, []]
    if style["totals"]:
        rows.append(["Tổng cộng", figure(FEES.sum(), ","), "", "", "", "", ""])
    rows = [["BÁO CÁO KHẢO SÁT"], ["Năm:", "2024"], []] * style["title"] + [HEADERS, *rows]
    return [["", *row] for row in rows] if style["margin"] else rows


def windows_vietnamese(text):
    """cp1258 has the vowels whole and the tones as combining marks."""
    tones = "\u0300\u0301\u0303\u0309\u0323"
    letters = (unicodedata.normalize("NFD", letter) for letter in text)
    return "".join(
        unicodedata.normalize("NFC", "".join(part for part in parts if part not in tones))
        + "".join(part for part in parts if part in tones)
        for parts in letters
    ).encode("cp1258")


def csv_bytes(rows, file):
    out = io.StringIO()
    quoting = csv.QUOTE_ALL if file["quote_all"] else csv.QUOTE_MINIMAL
    writer = csv.writer(
        out, delimiter=file["delimiter"], lineterminator=file["ending"], quoting=quoting
    )
    writer.writerows([*row, ""] if file["trailing"] else row for row in rows)
    if file["encoding"] == "cp1258":
        return windows_vietnamese(out.getvalue())
    if file["encoding"] == "decomposed":
        return unicodedata.normalize("NFD", out.getvalue()).encode()
    return out.getvalue().encode(file["encoding"])


def assert_same_table(table):
    recipe = propose_recipe(table, "rời mạng")
    frame = clean(table, recipe).frame
    assert table.names == HEADERS
    kinds = ["text", "number", "number", "date", "category", "ordinal", "category"]
    assert [column.kind for column in recipe.columns] == kinds
    expected = (IDS, FEES, np.where(np.arange(ROWS) == 4, np.nan, AREAS), DAYS, DISTRICTS, POINTS)
    for name, values in zip(HEADERS, (*expected, LEFT), strict=True):
        np.testing.assert_array_equal(frame[name].tolist(), list(values), err_msg=name)
    assert recipe.event == "Có"
    return recipe


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("dialects")


@settings(max_examples=40)
@given(style=styles, file=files)
def test_text_files(folder, style, file):
    (folder / "table.csv").write_bytes(csv_bytes(grid(style), file))
    assert_same_table(read_table(folder / "table.csv"))


@settings(max_examples=10)
@given(style=styles)
def test_workbooks(folder, style):
    pd.DataFrame(map(dict, map(enumerate, grid(style)))).to_excel(
        folder / "table.xlsx", header=False, index=False, engine="xlsxwriter"
    )
    assert_same_table(read_table(folder / "table.xlsx"))


@settings(max_examples=10)
@given(first=styles, later=styles, file=files)
def test_a_later_file_in_another_dialect_is_coded_alike(folder, first, later, file):
    (folder / "first.csv").write_bytes(csv_bytes(grid(first), {**file, "delimiter": ","}))
    (folder / "later.csv").write_bytes(csv_bytes(grid(later), file))
    table = read_table(folder / "first.csv")
    recipe = propose_recipe(table, "Rời mạng")
    dataset, coded = (
        build_dataset(table, recipe),
        code_rows(read_table(folder / "later.csv"), recipe),
    )
    np.testing.assert_array_equal(coded.matrix, dataset.matrix)
    np.testing.assert_array_equal(coded.truth, dataset.truth)
