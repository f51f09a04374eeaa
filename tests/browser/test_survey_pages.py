import io

import pandas as pd
from playwright.sync_api import expect

from satpred.study.store import open_study
from tests.questionnaires import google_form, ratings


def rows_of(dashboard, title):
    """A table's rows, by their first cell."""
    table = dashboard.page.get_by_role("table", name=title)
    expect(table).to_be_visible()
    rows = [row.split("\t") for row in table.locator("tbody tr").all_inner_texts()]
    return {row[0]: row[1:] for row in rows}


def test_a_google_form_goes_from_upload_to_regression(dashboard, tmp_path):
    google_form().to_excel(tmp_path / "khảo sát.xlsx", index=False, engine="xlsxwriter")
    dashboard.upload(tmp_path / "khảo sát.xlsx")
    dashboard.choose("What to predict", "Tin cậy (mean of its items)")
    assert open_study(dashboard.study_folder).data.recipe.target == "Tin cậy"
    dashboard.choose("What to predict", "Sự hài lòng (mean of its items)")
    dashboard.go("Survey")
    assert "3 of 4. Look at “Đáp ứng”" in dashboard.headline

    dashboard.open_tab("Reliability")
    assert rows_of(dashboard, "Reliability statistics")["Đáp ứng"][-1].endswith("reverse-worded")
    dashboard.press("Flip it")
    assert dashboard.headline.startswith("All 4 scales hold together")
    alpha_without_first = next(iter(rows_of(dashboard, "Item-total statistics: Đáp ứng").values()))[
        3
    ]
    dashboard.press("Drop it")
    reliability = rows_of(dashboard, "Reliability statistics")
    assert reliability["Đáp ứng"][:3] == ["3", "300", alpha_without_first]

    dashboard.open_tab("Factors")
    expect(dashboard.main).to_contain_text("The 15 items form 4 components")
    assert len(rows_of(dashboard, "Rotated component matrix")) == 15

    dashboard.open_tab("Regression")
    expect(dashboard.main).to_contain_text("“Tin cậy” goes most strongly with “Sự hài lòng”")
    coefficients = rows_of(dashboard, "Coefficients")
    assert coefficients["Tin cậy"][4] == "< 0.001"
    saved = dashboard.download(dashboard.page.get_by_role("button", name="Standard tables"))
    sheet = pd.read_excel(io.BytesIO(saved), "Coefficients", engine="openpyxl")
    assert f"{sheet['B'][1]:.3f}" == coefficients["Tin cậy"][0]

    dashboard.open_tab("Scales")
    dashboard.choose("As the target", "Đáp ứng")
    dashboard.press("Use these scores")
    assert open_study(dashboard.study_folder).data.recipe.target == "Đáp ứng"


def test_correlations_open_a_pair_and_leave_out_a_duplicate(dashboard, tmp_path):
    frame = ratings().filter(regex="TC|HL1").assign(Copy=lambda frame: frame["TC1"] * 1.5)
    frame.rename(columns={"HL1": "Satisfaction"}).to_csv(tmp_path / "answers.csv", index=False)
    dashboard.upload(tmp_path / "answers.csv")
    dashboard.go("Correlations")
    assert dashboard.headline.endswith("goes most closely with “Satisfaction”.")

    dashboard.open_tab("Heatmap")
    cell = dashboard.page.locator(".st-key-chart-correlations .textpoint", has_text="1.00").first
    cell.click(force=True)
    expect(dashboard.page.get_by_role("dialog")).to_contain_text("Pearson's r 1.00, n = 300")
    dashboard.page.keyboard.press("Escape")

    dashboard.open_tab("Overlap")
    dashboard.press("Leave out")
    expect(dashboard.main).to_contain_text("No two features are near-duplicates.")
    features = open_study(dashboard.study_folder).data.recipe.features
    assert [column.name for column in features] == ["TC2", "TC3", "TC4", "Copy"]
