"""From an upload, through every page, to a changed prediction."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import satpred
from tests.tables import write_customers


@pytest.mark.parametrize(
    ("file", "target", "task", "bad", "direction"),
    [
        ("leavers.csv", "Churn", "Yes or no", "Yes", -1),
        ("survey.xlsx", "Satisfaction", "A score", "A low score", 1),
    ],
)
def test_from_a_file_to_a_changed_prediction(
    dashboard, tmp_path, file, target, task, bad, direction
):
    page = dashboard.page
    dashboard.upload(write_customers(tmp_path / file, target))
    assert dashboard.headline == f"Read 300 rows and 7 columns; 5 are used to predict “{target}”."
    expect(page.get_by_role("combobox", name="Kind of target")).to_have_value(task)
    expect(page.get_by_role("combobox", name="The bad outcome")).to_have_value(bad)
    dashboard.run()
    expect(dashboard.main).to_contain_text("Waiting days")

    for title, said in [
        ("Data", "300 rows"),
        ("Correlations", "Waiting days"),
        ("Survey", "Staff"),
        ("Models", satpred.load(dashboard.study_folder).verdict),
        ("Drivers", "Waiting days"),
        ("Actions", "on the list"),
        ("Report", "Word"),
        ("Studies", file.split(".")[0]),
        ("What-if", "Before"),
    ]:
        dashboard.go(title)
        expect(dashboard.main).to_contain_text(said)

    dashboard.enter("Waiting days", 2)
    before, after, _change = dashboard.figures("prediction")
    assert direction * (after - before) > 1


def test_an_analyst_sets_up_a_comparison_and_reads_it(dashboard, tmp_path):
    page = dashboard.page
    dashboard.upload(write_customers(tmp_path / "analyst.csv", "Churn"))
    dashboard.go("Models")
    dashboard.choose("The bad outcome", "No")
    dashboard.enter("Test part, in percent", 30)
    dashboard.choose("Field selection", "LASSO")
    dashboard.enter("Fields to keep", 2)
    dashboard.run()
    study = satpred.load(dashboard.study_folder)
    assert (study.results.outcome.event_label, len(study.results.plan.holdout)) == ("No", 90)
    expect(page.get_by_label("Leaderboard").first).to_contain_text("Accuracy, test part")

    saved = dashboard.download(page.get_by_role("button", name="Out-of-fold predictions"))
    rows = pd.read_csv(io.BytesIO(saved), dtype={"id": str, "fold": str}).query("fold != 'holdout'")
    assert rows["id"].str.len().eq(5).all()
    page.get_by_role("slider").press("End")
    dashboard.settle()
    flagged = rows[f"{study.best}_probability"] >= 0.99
    counts = pd.crosstab(rows["actual"] == "No", flagged).reindex(
        columns=[False, True], fill_value=0
    )
    shown = page.locator(f".st-key-chart-confusion-{study.best} .textpoint").all_text_contents()
    assert sorted(map(int, shown)) == sorted(counts.to_numpy().ravel())

    dashboard.open_tab("Trees and coefficients")
    expect(page.get_by_label("The whole tree as rules")).to_contain_text("Waiting days ≤")
    dashboard.open_tab("Fewer fields")
    expect(page.locator(".st-key-chart-field-cost .point")).to_have_count(4)
    dashboard.choose("Model for What-if and Actions", "CART tree")
    assert satpred.load(dashboard.study_folder).results.in_use == "cart"
