"""Numbers that carry a unit word."""

import numpy as np
import pytest

from satpred.data.cleaning import clean, clean_columns
from satpred.data.column_edits import with_kind
from satpred.data.proposal import propose_recipe
from satpred.data.schema import Kind
from tests.tables import counted, read_as, table_of

AMOUNTS = list(range(1, 41))


@pytest.mark.parametrize(
    "form", ["{} tháng", "{} Năm", "{} months", "{} kg", "{}GB", "{} m²", "{} m3", "{} triệu đồng"]
)
def test_one_unit_throughout_makes_a_number(form):
    column, values, findings = read_as([form.format(amount) for amount in AMOUNTS])
    assert (column.kind, column.role, findings) == ("number", "feature", ())
    assert values.tolist() == AMOUNTS


def test_spellings_decimals_and_bare_numbers_among_the_units():
    cells = ["1 minute", "2,5 Minutes", "7", "N/A", *(f"{n} minutes" for n in range(10, 30))]
    np.testing.assert_array_equal(read_as(cells)[1], [1, 2.5, 7, np.nan, *range(10, 30)])


@pytest.mark.parametrize(
    "forms",
    [
        ("{n} tháng", "{n} năm"),
        ("{n} ha", "{n} m2"),
        ("{n} m", "{n} ms"),
        ("{n}-{next} năm",),
        ("{n} năm", "{n} năm", "{n}-{next} năm"),
        ("{n} năm {next} tháng",),
        ("{n}A",),
    ],
)
def test_mixed_units_ranges_and_codes_stay_as_typed(forms):
    cells = [forms[n % len(forms)].format(n=n, next=n + 1) for n in AMOUNTS] * 3
    column, values, _findings = read_as(cells)
    assert (column.kind, values.tolist()) == ("category", cells)


def test_a_few_amounts_are_levels_until_the_user_makes_them_numbers():
    table = table_of({"Term": ["12 tháng", "24 tháng", "6 tháng"] * 5})
    recipe = propose_recipe(table)
    assert recipe.columns[0].levels == ("6 tháng", "12 tháng", "24 tháng")
    recipe = with_kind(table, recipe, "Term", Kind.NUMBER)
    assert clean(table, recipe).frame["Term"].tolist() == [12, 24, 6] * 5


def test_a_later_file_in_another_unit_is_reported_and_never_taken_at_face_value():
    recipe = propose_recipe(table_of({"Term": [f"{n} tháng" for n in AMOUNTS]}))
    later = table_of({"Term": ["99 tháng", "14 thang", "8", "2 năm", "3 kg"]})
    cleaned = clean_columns(later, recipe, ["Term"])
    np.testing.assert_array_equal(cleaned.frame["Term"], [99, 14, 8, np.nan, np.nan])
    assert counted(cleaned.findings) == {"unreadable_value": 2}
