"""The dashboard in Chromium: a run, every page, a what-if, ten browsers, and twenty studies.

    python -m benchmarks.pages HOME

HOME is the folder that `benchmarks.scale --keep` left, with its studies and tables.
"""

import argparse
import shutil
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.processes import print_reference, status_megabytes
from benchmarks.scale import SMALL
from tests.browser.driver import Dashboard, Server

PAGES = (
    "Data",
    "Correlations",
    "Survey",
    "Models",
    "Drivers",
    "What-if",
    "Actions",
    "Report",
    "Overview",
)
DRAWN = """title => document.querySelector('h1')?.innerText === title
  && document.querySelector('[data-testid="stApp"]').dataset.testScriptState === 'notRunning'
  && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
# Timed inside the page, from the key press to the change of each watched element's text.
WATCH = """selectors => {
  const read = selector => document.querySelector(selector)?.textContent;
  const before = selectors.map(read);
  window.waits = selectors.map(() => null);
  document.addEventListener('keydown', () => {
    const start = performance.now();
    const timer = setInterval(() => {
      selectors.forEach((selector, at) => {
        if (read(selector) !== before[at]) waits[at] ??= performance.now() - start;
      });
      if (!waits.includes(null)) clearInterval(timer);
    }, 5);
  }, {once: true, capture: true});
}"""


def new_tab(stack: ExitStack, browser, server: Server) -> Dashboard:
    tab = stack.enter_context(Dashboard(browser, server))
    tab.context.unroute_all()  # Intercepting requests slows them.
    return tab


def seconds_until(tab: Dashboard, control, drawn: str, argument) -> float:
    """From a click on the control until the page's function `drawn` holds."""
    control.hover()
    started = time.perf_counter()
    control.click()
    tab.page.wait_for_function(drawn, arg=argument)
    seconds = time.perf_counter() - started
    tab.settle()
    return seconds


def link_to(tab: Dashboard, title: str):
    return tab.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True)


def open_page(tab: Dashboard, title: str) -> float:
    return seconds_until(tab, link_to(tab, title), DRAWN, title)


def change_a_field(tabs: list[Dashboard], value: float) -> list[list[float]]:
    """In all these tabs at once. For each, seconds to the new prediction and to its reasons."""
    for tab in tabs:
        tab.page.get_by_role("spinbutton", name="Signal").fill(str(value))
        tab.page.evaluate(WATCH, [".st-key-prediction", ".st-key-chart-reasons .cartesianlayer"])
    for tab in tabs:
        tab.page.keyboard.press("Enter")
    for tab in tabs:
        tab.page.wait_for_function("() => !waits.includes(null)")
        tab.settle()
    return [[wait / 1000 for wait in tab.page.evaluate("waits")] for tab in tabs]


def time_a_run(tab: Dashboard, file: Path) -> None:
    tab.upload(file)
    tab.go("Models")
    time.sleep(3)  # As long as a user takes to check the settings.
    started = time.perf_counter()
    tab.page.locator(".st-key-run button").click()
    # A locator looks ever more seldom, up to half a second apart; a function, at every frame.
    wait = tab.page.wait_for_function
    wait("() => document.querySelector('.sp-table tbody tr')")
    print(f"Run to the first row: {time.perf_counter() - started:.2f} s")
    wait("() => /is best/.test(document.querySelector('.sp-headline')?.textContent)", polling=50)
    compared = time.perf_counter()
    wait("() => !document.querySelector('[data-testid=stProgress]')", polling=50)
    print(f"Models {compared - started:.1f} s, then drivers {time.perf_counter() - compared:.1f} s")


def time_a_study(tab: Dashboard, study: Path) -> None:
    sizes = [0]
    tab.page.on(
        "websocket", lambda line: line.on("framereceived", lambda sent: sizes.append(len(sent)))
    )
    started = time.perf_counter()
    tab.page.goto(f"{tab.server.url}/?study={study.name}")
    tab.page.wait_for_function("() => document.querySelector('.cartesianlayer')")
    drawn = time.perf_counter() - started
    tab.settle()
    print(
        f"{study.name}, from a link in a new tab: {drawn:.2f} s; "
        f"ready for the other pages at {time.perf_counter() - started:.2f} s"
    )
    for visit in ("first", "second"):
        times = ", ".join(f"{title} {open_page(tab, title):.2f}" for title in PAGES)
        print(f"{study.name}, {visit} visit, seconds: {times}")
    tab.go("What-if")
    waits = zip(*(change_a_field([tab], value)[0] for value in (-1, 0, 1, 2, 0.5)), strict=True)
    print("  what-if: prediction {:.2f} s, reasons {:.2f} s".format(*map(statistics.median, waits)))
    print(f"  largest message: {max(sizes) / 1e6:.2f} MB", flush=True)


def time_a_crowd(tabs: list[Dashboard], study: Path, large_file: Path) -> None:
    """Ten tabs try a what-if together, then in turn, while an eleventh has a job running."""
    runner, *agents = tabs
    for tab in agents:
        tab.visit("what_if", study)
    runner.upload(large_file)
    runner.page.locator(".st-key-run button").click()
    runner.sidebar.get_by_test_id("stProgress").wait_for()
    for how, groups, value in (("together", [agents], 1), ("in turn", [[a] for a in agents], -1)):
        waits = [wait for group in groups for wait, _reasons in change_a_field(group, value)]
        running = runner.sidebar.get_by_test_id("stProgress").count() > 0
        print(
            f"Ten browsers {how}, job running throughout: {running}; "
            f"what-if median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s"
        )
    if running:
        runner.press("Stop")


def watch_memory(tab: Dashboard, study: Path) -> None:
    held = []
    for number in range(20):
        copy = shutil.copytree(study, study.with_name(f"copy-{number}"))
        tab.visit("what_if", copy)
        held.append(round(status_megabytes(tab.server.process.pid, "VmRSS")))
        shutil.rmtree(copy)
    print(f"Server memory after 5, 10, 15 and 20 studies: {held[4::5]} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    home = parser.parse_args().home
    small, middle, large = sorted(home.glob("study-*"), key=lambda study: len(study.name))
    print_reference()
    with sync_playwright() as playwright, Server(home) as server:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with ExitStack() as stack:
            time_a_run(new_tab(stack, browser, server), home / f"{SMALL}.csv")
        for study in (small, large):
            with ExitStack() as stack:
                time_a_study(new_tab(stack, browser, server), study)
        with ExitStack() as stack:
            tabs = [new_tab(stack, browser, server) for _tab in range(11)]
            time_a_crowd(tabs, small, home / f"{middle.name.removeprefix('study-')}.csv")
        with ExitStack() as stack:
            watch_memory(new_tab(stack, browser, server), small)


if __name__ == "__main__":
    main()
