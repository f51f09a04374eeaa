"""A table full of Markdown, HTML, TeX, formulas and paths, through every page and export."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd

import satpred

IMAGE, BOLD, TEX, FORMULA, PATH = AWKWARD = ("![x](/a.png)", "<b>", "$a$", "=1+1", "../x")
FILE = "![x](a.png) <b> $a$ =1+1 ..x"  # No file's name holds a slash.
TARGET, ID, GROUP, FEE = f"{TEX} churn {IMAGE}", f"{BOLD} {IMAGE} ID", FORMULA, f"{PATH} fee {TEX}"
BAD, GOOD = f"{FORMULA} {IMAGE} {BOLD}", f"{TEX} {PATH}"
PAGES = ("Overview", "Data", "Correlations", "Survey", "Models", "Drivers", "What-if", "Actions")

# Whatever the page would hold, had any of the words been obeyed.
# A chart's own bold is closed again, which the table's never is.
OBEYED = """() => [
  ...document.querySelectorAll('img[src*="a.png"], a[href*="a.png"], a[href$="/x"], .katex, b'),
  ...[...document.querySelectorAll('[data-unformatted]')].filter(({dataset: {unformatted}}) =>
    unformatted.split('<b>').length > unformatted.split('</b>').length),
].map(found => found.outerHTML)"""


def awkward_table(rows=240):
    random = np.random.default_rng(0)
    group, mood = random.integers(0, 5, rows), random.normal(size=(2, rows))
    fee = random.normal(50, 10, rows).round(1)
    risk = 3 * (group == 0) - 2 * mood[0] + (fee - 50) / 5 + random.normal(size=rows)
    items = {
        f"{scale} [{item}]": np.clip(np.round(3 + level + random.normal(0, 0.6, rows)), 1, 5)
        for scale, level in zip((f"{BOLD} {TEX}", f"{FORMULA} {PATH}"), mood, strict=True)
        for item in (BOLD, TEX, FORMULA)
    }
    return pd.DataFrame(
        {
            ID: [f"{AWKWARD[row % 5]} {row}" for row in range(rows)],
            GROUP: np.array(AWKWARD)[group],
            IMAGE: random.choice(AWKWARD, rows),
            FEE: fee,
            **items,
            TARGET: np.where(risk > 1.5, BAD, GOOD),
        }
    )


def cells_of(name, content):
    """An export's text cells, of which none may be one that a spreadsheet would run."""
    if name.endswith(".csv"):
        cells = [
            cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row
        ]
        assert [cell for cell in cells if cell.startswith("=")] == [], name
        return cells
    book = openpyxl.load_workbook(io.BytesIO(content))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert [cell.value for cell in cells if cell.data_type == "f" or cell.hyperlink] == [], name
    return [str(cell.value) for cell in cells]


def exports_of(dashboard):
    """The cells of the named downloads in view, and of the first chart's table."""
    buttons = dashboard.main.get_by_test_id("stDownloadButton").locator("button:visible")
    beneath_charts = buttons.filter(has_text="Table").all()[:1]
    cells = []
    for button in [*beneath_charts, *buttons.filter(has_not_text="Table").all()]:
        with dashboard.page.expect_download() as started:
            button.dispatch_event("click")
        cells += cells_of(started.value.suggested_filename, started.value.path().read_bytes())
    return cells


def words_of(dashboard):
    assert dashboard.page.evaluate(OBEYED) == []
    words = dashboard.page.get_by_test_id("stApp").text_content().replace("\u2060", "")
    assert [sign for sign in ("\\!", "\\$", "\\<", "\\=", "&lt;", "&amp;") if sign in words] == []
    return words


def test_awkward_words_show_literally_on_every_page_and_in_every_export(
    dashboard, server, tmp_path
):
    asked, file = [], tmp_path / f"{FILE}.csv"
    dashboard.page.on("request", lambda request: asked.append(request.url))
    awkward_table().to_csv(file, index=False)
    dashboard.upload(file)
    assert FILE in words_of(dashboard)
    study = dashboard.study_folder
    assert study.resolve().parent == server.home.resolve()
    satpred.compare(file, TARGET, study, event=BAD, models=("linear", "cart"), folds=3)
    dashboard.visit(study=study)

    exported = []
    for page in PAGES:
        dashboard.go(page)
        shown = words_of(dashboard)
        exported += exports_of(dashboard)
        # The tabs within the first tab come before the others, which hide them.
        lists = dashboard.main.get_by_role("tablist").all()[::-1]
        for tab in [tab for tabs in lists for tab in tabs.get_by_role("tab").all()[1:]]:
            tab.click()
            dashboard.settle()
            shown += words_of(dashboard)
            exported += exports_of(dashboard)
        shown = shown.replace(FILE, "")
        assert [word for word in AWKWARD if word not in shown] == [], page

    dashboard.page.locator("input[type=file]").set_input_files(file)
    dashboard.page.get_by_role("button", name="Every row, CSV").wait_for()
    dashboard.settle()
    assert ID in words_of(dashboard)
    exported += exports_of(dashboard)
    for page in ("Report", "Studies"):
        dashboard.go(page)
        assert FILE in words_of(dashboard)

    assert {*AWKWARD, f"{FORMULA} 3", f"'{FORMULA} 3", f"{IMAGE} 0"} <= set(exported)
    assert [url for url in asked if url.endswith(("/a.png", "/x"))] == []
