"""How long the Correlations page takes to open in Chromium, on a long and a wide synthetic study.

    python -m benchmarks.correlations [--repeats 3]

Each repeat starts a fresh server and opens the study at its Overview, as after an upload. The clock
runs from the click on Correlations until its charts are drawn; nothing of them is cached. Then it
runs from the click on the Heatmap tab until that is drawn.
"""

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.pages import link_to, seconds_until
from satpred.data.table import table_from_frame
from satpred.study.library import study_from_table
from tests.browser.driver import Dashboard, Server

SHAPES = ((1_000_000, 25), (500, 300))
TARGET = "Satisfaction"
DRAWN = """charts => charts.every(name =>
    document.querySelector(`.st-key-chart-${name} .cartesianlayer :is(.point, image)`))"""


def synthetic_table(rows: int, columns: int) -> pd.DataFrame:
    """Ratings, amounts and categories in related families, with 2% blanks, as text like a CSV's."""
    random = np.random.default_rng(0)
    traits = random.normal(size=(8, rows))
    cells = {}
    for place in range(columns - 1):
        value = traits[place % len(traits)] + random.normal(size=rows)
        steps = np.digitize(value, [-1.5, -0.5, 0.5, 1.5])
        if place % 5 == 3:
            name, column = f"Amount {place}", (100 + 15 * value).round(2)
        elif place % 5 == 4:
            name = f"Area {place}"
            column = np.array(["North", "East", "Centre", "West", "South"])[steps]
        else:
            name, column = f"{place}. How far do you agree with this statement about us?", steps + 1
        cells[name] = pd.Series(column).astype("str").mask(random.random(rows) < 0.02)
    score = np.clip(np.rint(6 + traits[0] + 0.5 * traits[1] + random.normal(size=rows)), 1, 10)
    return pd.DataFrame(cells | {TARGET: pd.Series(score.astype(int)).astype("str")})


def open_once(browser, study: Path) -> tuple[float, float, bool]:
    with Server(study.parent) as server, Dashboard(browser, server) as tab:
        tab.context.unroute_all()  # Intercepting requests slows them, and turns the cache off.
        tab.visit(study=study)
        link = link_to(tab, "Correlations")
        opening = seconds_until(tab, link, DRAWN, ["with-target", "target-by-answer"])
        says_sampled = tab.main.get_by_text("From a random sample").count() > 0
        heatmap = tab.page.get_by_role("tab", name="Heatmap")
        return opening, seconds_until(tab, heatmap, DRAWN, ["correlations"]), says_sampled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["SATPRED_HOME"] = home
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for rows, columns in SHAPES:
            table = table_from_frame(synthetic_table(rows, columns), "synthetic")
            study = study_from_table(table, "synthetic", TARGET, synthetic=True)
            runs = [open_once(browser, study.folder) for _repeat in range(repeats)]
            opening, heatmap, says_sampled = zip(*runs, strict=True)
            print(
                f"{rows:,} rows x {columns} columns: "
                f"page {statistics.median(opening):.2f} s (slowest {max(opening):.2f}), "
                f"heatmap {statistics.median(heatmap):.2f} s (slowest {max(heatmap):.2f}), "
                f"{'says it is sampled' if all(says_sampled) else 'every row'}"
            )


if __name__ == "__main__":
    main()
