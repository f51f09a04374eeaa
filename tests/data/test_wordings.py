"""Scales, rates and bands in the many words that questionnaires use."""

import pytest

from satpred.data.proposal import propose_recipe
from tests.tables import read_as, table_of

LOW_TO_HIGH = [
    "Rất không quan trọng|Ít quan trọng|Bình thường|Quan trọng|Rất quan trọng",
    "Chưa hài lòng|Bình thường|Hài lòng",
    "Không hài lòng|Chưa hài lòng|Hài lòng|Rất hài lòng",
    "Rất không đồng tình|Không đồng tình|Trung lập|Đồng tình|Rất đồng tình",
    "Rất kém|Kém|Chấp nhận được|Tốt|Rất tốt",
    "Yếu|Trung bình|Khá|Giỏi",
    "Strongly disagree|Disagree|Neither|Agree|Strongly agree",
    "Very low quality|Low quality|Neither high nor low quality|High quality|Very high quality",
    "Far below average|Somewhat below average|Average|Somewhat above average|Far above average",
    "Below expectations|Meets expectations|Exceeds expectations",
    "Unsatisfactory|Neutral|Satisfactory",
    "Poor|Needs improvement|Satisfactory|Good|Excellent",
    "Never|Once in a while|Sometimes|Fairly often|Very often",
    "Never|Less than once a month|Once a month|Once a week|Several times a week|Every day",
    "Every 6 months|1-2 times a month|1-2 times a week|3-5 times a week|Daily",
    "Chưa bao giờ|3-4 lần/tháng|1-2 lần/tuần|Hàng ngày",
    "Once|Twice|3-5 times|More than 5 times",
    "Less than a year|1-2 years|More than 2 years",
    "Dưới một năm|Từ 1 đến 3 năm|Trên 3 năm",
    "1 tháng|3 tháng|6 tháng|1 năm",
    "Under $500K|$500K-$1M|$1M-$5M|Over $5M",
    "1 star|2 stars|3 stars|4 stars|5 stars",
    "1/5|2/5|3/5|4/5|5/5",
]


@pytest.mark.parametrize("scale", LOW_TO_HIGH)
def test_answers_are_put_in_order_one_step_apart(scale):
    levels = scale.split("|")
    column, _values, _findings = read_as(sorted(levels) * 5)
    assert (column.kind, list(column.levels)) == ("ordinal", levels)
    assert list(column.scores) == list(range(1, len(levels) + 1))


def test_two_scales_that_share_words_keep_their_own_points():
    scales = [
        (
            "Very dissatisfied",
            "Somewhat dissatisfied",
            "Neutral",
            "Somewhat satisfied",
            "Very satisfied",
        ),
        ("Not satisfied", "Somewhat satisfied", "Satisfied", "Very satisfied"),
    ]
    table = table_of({"Price": scales[0] * 4, "Speed": scales[1] * 5})
    assert [column.levels for column in propose_recipe(table).columns] == scales


def test_two_options_can_be_ticked_together():
    column, _values, _findings = read_as(["Giá rẻ", "Gần nhà", "Giá rẻ, Gần nhà"] * 9)
    assert (column.kind, set(column.levels)) == ("multi", {"Giá rẻ", "Gần nhà"})


def test_minus_one_is_no_age_but_may_be_a_temperature():
    assert read_as([-1, *range(18, 90)], "Age")[1].min() == 18
    assert read_as(list(range(-1, 90)), "Temperature")[1].min() == -1
