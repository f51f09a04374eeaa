import pytest

from satpred.study.elision import elided
from satpred.study.insights.wording import short


@pytest.mark.parametrize(
    ("label", "room", "expected"),
    [
        ("Water comes on time", 19, "Water comes on time"),
        ("The staff answer my calls soon after a fault", 24, "The staff…after a fault"),
        ("ExperienceInCurrentDomain", 12, "Expe…ntDomain"),
    ],
)
def test_a_long_label_loses_its_middle_between_words(label, room, expected):
    assert elided(label, room) == expected


def test_a_label_in_a_sentence_loses_its_closing_stop():
    assert [short("I like my work."), short("Your age:"), short("...")] == [
        "I like my work",
        "Your age",
        "...",
    ]
