import numpy as np
import pandas as pd
import pytest

from satpred.data.cleaning import clean
from satpred.data.coding import code_columns
from satpred.data.proposal import propose_recipe
from tests.tables import counted, read_as, table_of

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["28,7", "3", "1.250,5"], [28.7, 3, 1250.5]),
        (["1.250.000", "250.000", "900"], [1_250_000, 250_000, 900]),
        (["1,250,000", "1,250", "12.5"], [1_250_000, 1250, 12.5]),
        (["250.000 đ", "1.250đ", "90.500 ₫"], [250_000, 1250, 90_500]),
        (["45%", "12,5 %", "100%"], [45, 12.5, 100]),
        (["$1,200.50", "($300.00)", "-$5"], [1200.5, -300, -5]),
        (["1 250 000", "12\u00a0500,5", "−20"], [1_250_000, 12_500.5, -20]),
        (["1.250", "0.375", "12.125"], [1.25, 0.375, 12.125]),
        (["1.250", "950", "12.500"], [1250, 950, 12_500]),
        (["12.5-", "3", "７"], [-12.5, 3, 7]),
        (["1e3", "2.5E-1", "N/A", "-", " ", "#DIV/0!"], [1000, 0.25, NAN, NAN, NAN, NAN]),
        (["20.5", "-99", "31", "99"], [20.5, NAN, 31, 99]),
        (["-20.5", "-99", "31"], [-20.5, -99, 31]),
    ],
)
def test_numbers(cells, expected):
    column, values, _findings = read_as(cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(values, expected)


def test_a_doubtful_number_is_settled_by_the_file_or_else_reported():
    table = table_of({"Size": ["1.250", "3.125"], "Area": ["28,7", "3,5"]})
    cleaned = clean(table, propose_recipe(table))
    assert (cleaned.frame["Size"].tolist(), cleaned.findings) == ([1250, 3125], ())
    _column, values, findings = read_as(["1.250", "3.125"])
    assert (values.tolist(), findings[0].code) == ([1.25, 3.125], "doubtful_number")


def test_a_long_column_of_fine_measurements_is_read_like_a_short_one():
    numbers = np.random.default_rng(0).normal(size=60_000).round(7)
    cells = pd.Series(numbers).astype("str")
    cells[[5, 59_000]] = ["N/A", None]
    numbers[[5, 59_000]] = NAN
    column, values, findings = read_as(cells)
    np.testing.assert_array_equal(values, numbers)
    assert (column.role, counted(findings)) == ("feature", {"missing_code": 1})
    np.testing.assert_array_equal(read_as(cells.mask(cells == "N/A"))[1], numbers)


def test_an_unreadable_number_is_counted():
    _column, values, findings = read_as([*map(str, range(20, 80, 3)), "abc", "abc"], "Age")
    assert (values.isna().sum(), counted(findings)) == (2, {"unreadable_value": 2})


@pytest.mark.parametrize("code", [-99, 99, 9, 999, -1])
def test_a_code_far_outside_a_rating_is_missing(code):
    column, values, findings = read_as([1, 2, 3, 4, 5, code, code])
    assert (column.kind, column.levels) == ("ordinal", ("1", "2", "3", "4", "5"))
    assert (values.mean(), counted(findings)) == (3, {"missing_code": 2})


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["01/02/2024", "13/02/2024"], "2024-02-01"),
        (["01/02/2024", "01/13/2024"], "2024-01-02"),
        (["2024-02-01T08:30:00+07:00", "2024-02-02"], "2024-02-01 08:30"),
        (["2019/10/01 1:38:43 PM GMT+8", "2019/10/02 9:00:00 AM GMT+8"], "2019-10-01 13:38:43"),
        (["5 March 2024", "Jan 6, 2024"], "2024-03-05"),
        (["05-Mar-24", "06-Apr-24"], "2024-03-05"),
        (["Tháng 3/2024", "Tháng 4/2024"], "2024-03-01"),
        (["2024-03", "2024-04"], "2024-03-01"),
        (["2024Q2", "2024Q3"], "2024-04-01"),
    ],
)
def test_dates(cells, first):
    column, values, _findings = read_as(cells)
    assert (column.kind, values[0], column.notes) == ("date", pd.Timestamp(first), ())


@pytest.mark.parametrize("cells", [[45292, 45300], ["20240101", "20240109"], [202401, 202402]])
def test_figures_are_dates_only_under_a_header_that_says_so(cells):
    assert read_as(cells, "Start date")[1][0] == pd.Timestamp("2024-01-01")
    assert read_as(cells, "Revenue")[0].kind == "number"


def test_a_slip_leaves_a_scale_ordered_and_is_counted():
    column, _values, findings = read_as(["Disagree", "Neutral", "Agree"] * 30 + ["Agre", "Agree."])
    assert (column.kind, counted(findings)) == ("ordinal", {"new_category": 1, "answers_merged": 1})


def test_a_doubtful_date_is_day_first_and_says_so():
    column, values, _findings = read_as(["01/02/2024", "03/04/2024"])
    assert (values[0].month, column.notes[0].code) == (2, "doubtful_date")


def test_spellings_of_one_answer_merge_and_real_answers_stay():
    column, values, findings = read_as(["Yes", "Yes", "yes ", "YES", "None", "Không", "n/a"])
    assert (column.levels, values.tolist()[:4]) == (("Không", "None", "Yes"), ["Yes"] * 4)
    assert counted(findings) == {"answers_merged": 2, "missing_code": 1}
    assert read_as(["Hòa Bình", "Hòa Bình", "Hoà Bình", "Huế"])[0].levels == ("Hòa Bình", "Huế")
    assert read_as(["EU", "NA", "APAC", "NA"])[1].tolist() == ["EU", "NA", "APAC", "NA"]


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "Very dissatisfied|Somewhat dissatisfied|Somewhat satisfied|Very satisfied",
        "Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied",
        "Not at all likely|Not so likely|Somewhat likely|Very likely|Extremely likely",
        "Poor|Fair|Good|Very good|Excellent",
        "Low|Medium|High|Very High",
        "Never|Rarely|Sometimes|Often|Always",
        "Hoàn toàn không đồng ý|Không đồng ý|Không có ý kiến|Đồng ý|Hoàn toàn đồng ý",
        "Rất không hài lòng|Không hài lòng|Bình thường|Hài lòng|Rất hài lòng",
        "rat khong hai long|chua hai long|tam hai long|hai long",
        "Rất kém|Kém|Trung bình|Khá|Tốt|Rất tốt",
        "Không bao giờ|Hiếm khi|Thỉnh thoảng|Thường xuyên|Rất thường xuyên|Luôn luôn",
        "1 - Very poor|2|3|4|5 - Very good",
        "1. Rất tệ|2. Tệ|3. Được|4. Tốt|5. Rất tốt",
        "Dưới 25 tuổi|Từ 25 tuổi đến 34 tuổi|Từ 35 tuổi đến 44 tuổi|Từ 45 tuổi trở lên",
        "Dưới 500 nghìn|500.000 - 1 triệu|1-5 triệu|Trên 5 triệu",
        "Less than 6 months|6 months to 1 year|1-3 years|More than 3 years",
        "<18|18-24|25-34|65+",
        "0|1|2|3+",
    ],
)
def test_scales_and_bands_are_ordered(scale):
    levels = scale.split("|")
    column, values, _findings = read_as([*sorted(levels), "Don't know"] * 2)
    assert (column.kind, list(column.levels)) == ("ordinal", levels)
    assert (values.isna().sum(), list(np.diff(column.scores))) == (2, [1] * (len(levels) - 1))


@pytest.mark.parametrize(
    "answers",
    [
        "Quận 1|Quận 3|Quận 10",
        "1. North|2. South|3. West",
        "Yes|No|Maybe",
        "Ba Đình, Hà Nội|Tây Hồ, Hà Nội|Hải Châu, Đà Nẵng",
        "Fiber 100|Fiber 200|DSL",
    ],
)
def test_other_answers_stay_categories(answers):
    assert read_as(answers.split("|") * 3)[0].kind == "category"


def test_an_item_keeps_its_scores_where_nobody_gave_some_answers():
    full = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    table = table_of({"A": full, "B": ["Agree", "Strongly agree"] * 2 + ["Agree"]})
    assert clean(table, propose_recipe(table)).frame["B"].tolist() == [4, 5, 4, 5, 4]
    assert read_as(full[2:])[1].tolist() == [3, 4, 5]


@pytest.mark.parametrize("separator", [";", ", "])
def test_ticked_answers_become_one_field_an_option(separator):
    ticks = [
        ["Tea"],
        ["Tea", "Cake (big, small)"],
        ["Cake (big, small)", "Juice"],
        ["Tea", "Juice"],
    ]
    table = table_of({"Buys": [*map(separator.join, ticks), None]})
    recipe = propose_recipe(table)
    matrix, fields = code_columns(clean(table, recipe), recipe, ["Buys"])
    assert [field.name for field in fields] == [
        "Buys: Tea",
        "Buys: Cake (big, small)",
        "Buys: Juice",
    ]
    np.testing.assert_array_equal(matrix, [[1, 0, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1], [NAN] * 3])


@pytest.mark.parametrize(
    "pattern", ["0912345{:03d}", "12345678901234567{:03d}", "+84 912 345 {:03d}"]
)
def test_ids_and_phone_numbers_keep_every_digit(pattern):
    cells = [pattern.format(number * 7) for number in range(30)]
    column, values, _findings = read_as(cells)
    assert (column.role, values.tolist()) == ("id", cells)
