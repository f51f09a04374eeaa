import pytest

from satpred.data.scales import propose_gap_pairs, propose_scales, short_labels


def proposed(*names):
    return {scale.name: list(scale.items) for scale in propose_scales(names)}


@pytest.mark.parametrize(
    ("stem", "items"),
    [
        ("TC", ["TC1", "TC2", "tc3", "TC4r"]),
        ("ĐƯ", ["ĐƯ1. Sửa chữa nhanh trong 2 ngày", "ĐƯ2: Báo trước"]),
        ("p5", ["p5_1", "p5_2", "p5_10"]),
        ("Q5", ["Q5a", "Q5b"]),
        ("Câu 2", ["Câu 2.1 Nước sạch", "Câu 2.2 Nước đủ"]),
        ("job_sat", ["job_sat_1", "job_sat_2"]),
        ("Hài lòng (JS )", ["Hài lòng (JS ) [JS1.Có giá trị]", "Hài lòng (JS )  [Thú vị [rất]]"]),
    ],
)
def test_items_that_share_a_stem_form_a_scale(stem, items):
    assert proposed("Overall", *items, "Lone1") == {stem: items}


@pytest.mark.parametrize("pattern", ["Q{}", "Question_{:02}", "Câu {}. Ý kiến", "X{}", "{}. Rate"])
def test_a_numbered_survey_is_not_one_scale(pattern):
    assert proposed(*(pattern.format(number) for number in range(1, 24))) == {}


def test_single_letters_are_scales_only_beside_each_other():
    assert list(proposed("A1", "A2", "B1", "B2")) == ["A", "B"]
    assert list(proposed("p5_1", "p5_2", "p7_1", "p7_2", "p8", "p9")) == ["p5", "p7"]


@pytest.mark.parametrize(
    ("expected", "perceived"),
    [
        ("e{}", "s{}"),
        ("TC{}_E", "TC{}_P"),
        ("KV{}. Nước nên sạch", "CN{}. Nước sạch"),
        ("Mức kỳ vọng [Ý {}]", "Mức cảm nhận [Ý {}]"),
    ],
)
def test_expectations_pair_with_perceptions(expected, perceived):
    pairs = tuple((expected.format(number), perceived.format(number)) for number in (1, 2, 10))
    names = ["sat1", "sat2", "nps", *(name for pair in pairs for name in pair)]
    assert propose_gap_pairs(names) == pairs


def test_only_long_and_distinct_grid_rows_lose_their_question():
    question = "How far do you agree with each of these statements about us?"
    headers = [f"{question} [Fast]", f"{question} [Kind]", "Expected [Kind]", "Rate [Price]"]
    assert short_labels(headers) == ["Fast", *headers[1:]]


def test_lettered_sections_are_not_gaps():
    assert propose_gap_pairs(["D1", "D2", "E1", "E2", "F1", "F2"]) == ()
    assert propose_gap_pairs(["E1", "E2", "E3", "S1", "S2"]) == ()
