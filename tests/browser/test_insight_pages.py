"""Overview, Drivers, What-if and Actions, as a manager and a care agent use them."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import satpred
from satpred.data.samples import fibre, irrigation
from satpred.data.samples.catalogue import SAMPLES

MODELS = ("linear", "lightgbm", "blend")


@pytest.fixture(scope="module")
def subscribers(server):
    table = SAMPLES["fibre"].generate(rows=2000)
    return table, satpred.compare(table, "Churn", server.home / "subscribers", models=MODELS)


def test_a_manager_filters_the_overview_and_locks_a_field(dashboard, server):
    sample, timeliness = SAMPLES["irrigation"], irrigation.ITEMS["TC1"]
    table = sample.generate()
    study = satpred.compare(table, sample.target, server.home / "farms", models=MODELS)
    dashboard.visit(study=study)
    assert f"averages {table[sample.target].mean():.2f}" in dashboard.headline
    first_fix = dashboard.page.locator(".sp-gain .sp-title").first
    expect(first_fix).to_have_text(timeliness)
    dashboard.choose("Show", "Ven Biển")
    coast = table.loc[table[irrigation.DISTRICT] == "Ven Biển", sample.target]
    assert f": {coast.mean():.2f}, against" in dashboard.headline

    dashboard.go("Drivers")
    dashboard.open_tab("By scale")
    expect(dashboard.main).to_contain_text("“TC” matters most")
    dashboard.open_tab("Effects")
    expect(dashboard.page.get_by_test_id("stPlotlyChart")).to_have_count(4)
    dashboard.page.get_by_text("Confirm which fields you can change").click()
    dashboard.page.get_by_role("button", name=f"Remove {timeliness}").first.click()
    dashboard.page.keyboard.press("Escape")
    dashboard.press("Confirm")
    dashboard.open_tab("What to fix first")
    expect(first_fix).to_have_text(irrigation.ITEMS["DU1"])

    dashboard.go("What-if")
    dashboard.open_tab("Everyone, or a group")
    before, after, _change = dashboard.figures("scenario")
    assert before == pytest.approx(table[sample.target].mean(), abs=0.05)
    assert 0.1 < after - before < 0.5


def test_an_agent_changes_a_record_and_asks_what_it_would_take(dashboard, subscribers):
    top = satpred.contacts(subscribers[1], 1).iloc[0]
    dashboard.visit("what_if", subscribers[1])
    assert dashboard.headline.startswith(top[fibre.SUBSCRIBER])
    assert dashboard.figures("prediction")[0] == pytest.approx(100 * top["Risk"], abs=0.06)

    dashboard.enter("Tenure", 999)
    expect(dashboard.main).to_contain_text("outside what the model has seen")
    changed = satpred.what_if(subscribers[1], top[fibre.SUBSCRIBER], {fibre.TENURE: 999})
    assert dashboard.figures("prediction")[1] == pytest.approx(100 * changed.iloc[-1, 1], abs=0.06)
    dashboard.press("Keep this scenario")
    expect(dashboard.page.get_by_label("Kept scenarios")).to_contain_text("→ 999")
    dashboard.press("Undo the changes")
    assert dashboard.figures("prediction")[2] == 0

    dashboard.enter("Risk to get under", 40)
    dashboard.press("Find the smallest changes")
    dashboard.press("Put these in the form")
    assert dashboard.figures("prediction")[1] <= 40

    box = dashboard.page.get_by_role("combobox", name=fibre.SUBSCRIBER)
    last = subscribers[0].query("Churn == 'Yes'")[fibre.SUBSCRIBER].iloc[-1]
    box.fill(last.lower())
    box.press("Enter")
    expect(dashboard.page.locator(".sp-headline")).to_contain_text(last)


def test_the_list_is_cut_by_a_budget_exported_by_branch_and_a_new_file_scored(
    dashboard, subscribers, tmp_path
):
    table, study = subscribers
    dashboard.visit("actions", study)
    assert f"of the {(table['Churn'] == 'No').sum():,} on the list" in dashboard.headline
    dashboard.open_tab("Where to stop")
    dashboard.enter("Budget", 400)
    assert dashboard.headline.startswith("The budget covers the first 40,")
    dashboard.open_tab("Contact list")
    dashboard.choose("A sheet for each", fibre.BRANCH)
    saved = dashboard.download(dashboard.page.get_by_role("button", name="Excel"))
    sheets = pd.read_excel(io.BytesIO(saved), None, engine="openpyxl")
    expected = satpred.contacts(study, 40, columns=[fibre.BRANCH]).groupby(fibre.BRANCH)
    assert {name: sheet[fibre.SUBSCRIBER].tolist() for name, sheet in sheets.items()} == {
        name: rows[fibre.SUBSCRIBER].tolist() for name, rows in expected
    }
    dashboard.open_tab("Groups at risk")
    expect(dashboard.page.locator(".sp-loss li").first).to_contain_text("times the overall rate")

    dashboard.open_tab("Score a new file")
    SAMPLES["fibre"].generate(seed=1, rows=300).to_csv(tmp_path / "june.csv", index=False)
    dashboard.page.locator("input[type=file]").set_input_files(tmp_path / "june.csv")
    expect(dashboard.main).to_contain_text("The file holds the outcome")
    saved = dashboard.download(dashboard.page.get_by_role("button", name="Every row, CSV"))
    expected = satpred.predict(study, tmp_path / "june.csv")["probability"]
    assert pd.read_csv(io.BytesIO(saved))["probability"].tolist() == pytest.approx(list(expected))
