import io

import pandas as pd
from playwright.sync_api import expect

from satpred.study.store import open_study
from tests.tables import subscribers

FRAME = subscribers().assign(Gone=lambda frame: (frame["Churn"] == "Yes") * 1)


def unfold(dashboard, title):
    dashboard.main.get_by_text(title, exact=True).click()


def tick(dashboard, label, *options):
    box = dashboard.page.get_by_role("combobox", name=label).locator("visible=true")
    dashboard.settle()
    box.click()
    for option in options:
        dashboard.page.get_by_role("option", name=option, exact=True).click()
    dashboard.page.keyboard.press("Escape")


def recipe_of(dashboard):
    return open_study(dashboard.study_folder).data.recipe


def test_edits_reach_the_cleaned_table_and_each_can_be_undone(dashboard, tmp_path):
    FRAME.to_csv(tmp_path / "subscribers.csv", index=False, sep=";", decimal=",")
    dashboard.upload(tmp_path / "subscribers.csv")
    dashboard.go("Data")
    proposed = recipe_of(dashboard)
    assert dashboard.headline == "Read 400 rows and 7 columns; 4 are used to predict “Churn”."

    dashboard.choose("Look at a column", "Plan")
    unfold(dashboard, "Merge or rename answers")
    tick(dashboard, "Answers", "Home", "Family")
    dashboard.page.get_by_label("New name").fill("Private")
    dashboard.press("Apply the name")
    merged = (FRAME["Plan"] != "Business").sum()
    expect(dashboard.main).to_contain_text(f"In “Plan”, {merged} cells were merged")
    dashboard.choose("Role", "Left out")
    assert "3 are used" in dashboard.headline

    dashboard.open_tab("What was done")
    dashboard.press("Use it anyway")
    expect(dashboard.main).to_contain_text("“Gone” seems to give the answer away")

    dashboard.open_tab("Rows and numbers")
    dashboard.choose("Keep rows by", "Fee")
    dashboard.page.get_by_label("From", exact=True).fill("50")
    dashboard.press("Apply the filter")
    kept = FRAME[FRAME["Fee"] >= 50]
    expect(dashboard.main).to_contain_text(f"{len(kept)} of the 400 rows are in use")

    dashboard.open_tab("Target")
    dashboard.choose("Number or rating", "Support")
    dashboard.choose("This value or more", "Good")
    dashboard.press("Predict this cut")
    assert dashboard.headline.endswith("“Support ≥ Good”.")

    dashboard.open_tab("Cleaned table")
    saved = dashboard.download(dashboard.page.get_by_text("Download as CSV"))
    cleaned = pd.read_csv(io.BytesIO(saved), dtype={"Customer ID": str})
    assert cleaned["Customer ID"].tolist() == kept["Customer ID"].tolist()
    assert cleaned["Fee"].tolist() == kept["Fee"].tolist()
    assert set(cleaned["Plan"]) == {"Private", "Business"}

    for _step in range(5):
        dashboard.press("Undo")
    assert recipe_of(dashboard) == proposed
    expect(dashboard.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_refused_edit_changes_nothing_and_another_sheet_can_be_read(dashboard, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        FRAME.head(60).to_excel(book, sheet_name="Pilot", index=False, startrow=2)
        FRAME.to_excel(book, sheet_name="All", index=False)
    dashboard.upload(tmp_path / "book.xlsx")
    dashboard.go("Data")
    dashboard.choose("Look at a column", "Plan")
    dashboard.choose("Kind", "Date")
    expect(dashboard.main).to_contain_text("The values of “Plan” do not fit that kind")
    expect(dashboard.page.get_by_role("combobox", name="Kind")).to_have_value("Category")

    dashboard.open_tab("File")
    dashboard.choose("Sheet", "Pilot")
    dashboard.press("Read the file again")
    assert dashboard.headline.startswith("Read 60 rows and 7 columns")
    dashboard.press("Undo")
    assert dashboard.headline.startswith("Read 400 rows")
