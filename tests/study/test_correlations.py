import numpy as np
import pandas as pd
import pytest
from scipy import stats

import satpred
from satpred.charts.correlations import NAMED_COLUMNS, heatmap, target_ranking
from satpred.data.edits import with_filter
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import RowFilter
from satpred.data.table import table_from_frame
from satpred.errors import SatpredError
from satpred.i18n import speaking
from satpred.study import sampled_rows
from satpred.study.correlations.breakdown import break_down, breakdown_table
from satpred.study.correlations.columns import MOST_LEVELS, analysed_columns
from satpred.study.correlations.overlap import near_duplicates
from satpred.study.correlations.pairs import correlations_of, headline, pairs_table
from satpred.study.result_table import P_VALUE, TWO_PLACES, result_table


@pytest.fixture(scope="module")
def customers():
    random, rows = np.random.default_rng(0), 600
    months, plan = random.uniform(1, 60, rows), random.choice(["Basic", "Plus", "Top"], rows)
    risk = 1 / (1 + np.exp(months / 12 - 1.5 - (plan == "Plus")))
    return pd.DataFrame(
        {
            "Months": months.round(1),
            "Paid": (20 * months + random.normal(0, 90, rows)).round(2),
            "Plan": plan,
            "Noise": random.normal(size=rows).round(3),
            "Support rating": random.integers(1, 6, rows),
            "Churn": np.where(random.random(rows) < risk, "Yes", "No"),
        }
    )


@pytest.fixture(scope="module")
def churn(customers):
    return satpred.correlations(customers, "churn")


def test_each_pair_gets_the_measure_of_its_kinds(customers, churn):
    pairs = churn.pairs.set_index(["Column", "Other column"])
    assert pairs.loc["Months", "Paid"]["Value"] == pytest.approx(
        customers["Months"].corr(customers["Paid"])
    )
    kinds = [("Months", "Paid"), ("Months", "Plan"), ("Churn", "Plan")]
    assert pairs.loc[kinds, "Measure"].tolist() == [
        "Pearson's r",
        "Correlation ratio",
        "Cramér's V",
    ]
    assert pairs["Corrected p"].tolist() == pytest.approx(stats.false_discovery_control(pairs["p"]))


def test_columns_are_ranked_by_their_tie_to_the_target(churn):
    ranked = churn.with_target
    assert ranked["Column"].tolist()[:3] == ["Months", "Paid", "Plan"]
    assert ranked["Higher values go with"].tolist()[:3] == ["The good end", "The good end", ""]
    assert headline(churn.found) == "“Months” goes most closely with “Churn”."
    assert {bar.name: sorted(bar.y) for bar in target_ranking(churn.found).data} == {
        "Higher is better": ["Months", "Paid"],
        "Depends on the answer": ["Plan"],
        "Could be chance": ["Noise", "Support rating"],
    }


def test_groups_get_the_rate_of_the_bad_class_and_a_test(customers, churn):
    by_plan = churn.compare_groups("Churn", by="plan")
    rates = (customers["Churn"] == "Yes").groupby(customers["Plan"]).mean()
    assert by_plan.table.set_index("Plan").iloc[:, 1].to_dict() == pytest.approx(rates.to_dict())
    assert by_plan.finding == "“Churn” differs a little by “Plan”."
    assert by_plan.test.startswith("χ²(2) = ")
    assert "does not differ" in churn.compare_groups("Noise", by="Plan").finding


def test_a_number_falls_into_bands_of_equal_size(customers, churn):
    bands = breakdown_table(break_down(churn.found.columns, 0, 1)).frame
    assert bands["n"].tolist() == pytest.approx([100] * 6, abs=3)
    assert bands["Months"].iloc[-1].endswith(f" – {customers['Months'].max():g}")


def test_near_duplicates_and_their_inflation(churn):
    assert near_duplicates(churn.found).tolist() == [[1, 2]]
    vif = churn.vif.set_index("Column")["VIF"]
    assert vif["Paid"] == pytest.approx(1 / (1 - churn.matrix.loc["Months", "Paid"] ** 2), rel=0.02)


@pytest.mark.parametrize(
    ("pair", "trace"),
    [
        (("Months", "Paid"), "scatter"),
        (("Paid", "Plan"), "box"),
        (("Support rating", "Churn"), "heatmap"),
    ],
)
def test_a_pair_gets_the_chart_of_its_kinds(churn, pair, trace):
    assert churn.chart(*pair).data[0].type == trace


def test_noise_makes_no_finding_and_300_long_headers_fit_a_chart():
    names = [f"<b>Question {n}</b>: how far do you agree with this statement?" for n in range(300)]
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 300)).round(3), columns=names)
    found = satpred.correlations(frame.assign(Kind=["a", "b"] * 30))
    assert headline(found.found) == "No two columns go together by more than chance."
    close_up = heatmap(found.found, found.found.around(7, NAMED_COLUMNS))
    assert any("&lt;b&gt;Question 7&lt;" in label for label in close_up.layout.yaxis.ticktext)
    assert max(len(chart.to_json()) for chart in (found.heatmap(), close_up)) < 2_000_000
    with pytest.raises(SatpredError, match="more complete rows"):
        _ = found.vif


def test_rare_answers_are_taken_together():
    villages = [f"Village {chr(65 + n % 20)}{chr(65 + n // 20)}" for n in range(40)] * 10
    columns = satpred.correlations(pd.DataFrame({"Village": villages, "x": np.arange(400) % 7.5}))
    codes, names = columns.found.columns.answers(0)
    assert (len(names), (codes == MOST_LEVELS - 1).sum()) == (MOST_LEVELS, 110)


def test_a_sample_says_so_and_is_drawn_after_the_filters(customers, monkeypatch):
    monkeypatch.setattr(sampled_rows, "quick_rows", lambda recipe: 150)
    table = table_from_frame(customers, "synthetic")
    recipe = propose_recipe(table)
    sampled = correlations_of(analysed_columns(table, recipe))
    assert "From a random sample of 150 of the 600 rows." in pairs_table(sampled).notes
    assert analysed_columns(table, recipe, every_row=True).coverage.note == ""
    filtered = analysed_columns(table, with_filter(table, recipe, RowFilter("Plan", ("Top",))))
    assert (len(filtered.matrix), filtered.coverage.total) == (150, sum(customers["Plan"] == "Top"))


def test_cells_are_written_in_the_readers_format():
    columns = ("x", [1234.5, np.inf, np.nan], TWO_PLACES), ("x", [0.0004, 0.25, np.nan], P_VALUE)
    with speaking("vi"):
        cells = result_table("", *columns).as_text().to_dict("list")
    assert cells == {"x": ["1.234,50", "∞", ""], "x (2)": ["< 0,001", "0,250", ""]}
