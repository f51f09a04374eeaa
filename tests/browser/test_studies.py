"""Background jobs, several tabs, restarts and the list of studies, as users meet them."""

import shutil
import zipfile
from copy import copy
from io import BytesIO

import psutil
import pytest
from playwright.sync_api import expect

from satpred.data.database.source import DatabaseSource
from satpred.study import store
from satpred.study.insights.saved import explanation_of
from satpred.study.jobs import JOB
from satpred.study.library import delete_study
from satpred.study.results import finished_results
from satpred.study.runs import finished_keys
from tests.browser.driver import Dashboard, Server
from tests.studies import ENDLESS, begun, contents, eventually, fits, is_gone, new_study, trained

PAGES = {
    "models": "Models",
    "data": "Data",
    "correlations": "Correlations",
    "survey": "Survey",
    "drivers": "Drivers",
    "what_if": "What-if",
    "actions": "Actions",
    "report": "Report",
    "studies": "Studies",
    "": "Overview",
}


def row_of(tab, folder):
    return tab.page.locator(f".st-key-study-{folder.name}")


def popover(tab, place, name):
    place.get_by_role("button", name=name).click()
    return tab.page.get_by_test_id("stPopoverBody").filter(visible=True)


def test_a_job_outlives_its_server_and_nothing_finished_is_refitted(browser, tmp_path):
    slow = begun(new_study(tmp_path / "slow"), ENDLESS)
    explanation_of(finished_results(done := trained(new_study(tmp_path / "done", "Fee"))))
    done_fits, server = fits(done.folder), Server(tmp_path)
    with server, Dashboard(browser, server) as tab:
        tab.visit(study=slow.folder)
        tab.page.locator(".st-key-run button").click()
        expect(tab.sidebar).to_contain_text("2 of 3 models done")
        tab.page.get_by_test_id("stSidebarNav").get_by_text("Models").click()
        expect(tab.main).to_contain_text("Each one appears here as it finishes")
        expect(tab.main).to_contain_text("Logistic regression")
        slow_fits, workers = fits(slow.folder), psutil.Process(server.process.pid).children()
    assert workers and eventually(lambda: all(map(is_gone, workers)))

    with server, Dashboard(browser, server) as tab:
        # The server is cold, and its first visitor follows a link to an inner page.
        tab.page.goto(f"{server.url}/models?study=slow")
        expect(tab.sidebar).to_contain_text("2 of 3 models done")
        [worker] = psutil.Process(server.process.pid).children()
        tab.page.reload()
        tab.sidebar.get_by_role("button", name="Stop").click()
        expect(tab.main).to_contain_text("The comparison is unfinished")
        assert is_gone(worker) and not (slow.folder / JOB).exists()
        assert finished_keys(slow, ENDLESS.keys) == ["baseline", "linear"]

        app = tab.page.get_by_test_id("stApp")
        for path, title in PAGES.items():
            tab.page.goto(f"{server.url}/{path}?study=done")
            expect(tab.page).to_have_title(f"{title} · satpred")
            expect(tab.sidebar.locator(".sp-section")).to_have_text("done")
            expect(app).to_have_attribute("data-test-script-state", "notRunning")
            assert tab.main.get_by_role("alert").count() == 0
        tab.go("Models")
        table = tab.download(tab.main.get_by_test_id("stDownloadButton").locator("button").first)
        assert "xl/workbook.xml" in zipfile.ZipFile(BytesIO(table)).namelist()
    assert (fits(slow.folder), fits(done.folder)) == (slow_fits, done_fits)


@pytest.fixture
def pair(server):
    studies = new_study(server.home / "churn"), new_study(server.home / "fees", "Fee", rows=90)
    yield studies
    for study in studies:
        shutil.rmtree(study.folder, ignore_errors=True)


def test_two_tabs_never_mix_studies_nor_overwrite_each_other_unnoticed(dashboard, pair):
    churn, fees = pair
    first, second = dashboard, copy(dashboard)
    # The same browser, with the same cookies and storage.
    second.page = dashboard.context.new_page()
    second.main = second.page.get_by_test_id("stMain")
    first.visit(study=churn.folder)
    second.visit(study=fees.folder)
    second.choose("What to predict", "Faults")
    first.choose("The bad outcome", "No")
    assert "120 rows" in first.headline and "90 rows" in second.headline
    recipes = [store.open_study(study.folder).data.recipe for study in pair]
    assert (recipes[0].target, recipes[0].event, recipes[1].target) == ("Churn", "No", "Faults")

    second.visit(study=churn.folder)
    first.choose("What to predict", "Plan")
    before = contents(churn.folder)
    second.choose("What to predict", "Fee")
    expect(second.main.get_by_role("alert")).to_contain_text("Someone else changed this study")
    expect(second.page.get_by_role("combobox", name="What to predict")).to_have_value("Plan")
    second.choose("Kind of target", "A score")
    expect(second.main.get_by_role("alert")).not_to_contain_text("Someone else")
    assert contents(churn.folder) == before

    delete_study(churn.folder)
    first.page.locator(".st-key-run button").click()
    expect(first.main.get_by_role("alert")).to_contain_text("has been deleted")
    assert not churn.folder.exists()


def test_studies_are_renamed_exported_deleted_imported_and_reopened(dashboard, pair, tmp_path):
    query, name = "SELECT * FROM lines", "![x](/a.png) <b>$a$ ../x"
    study = trained(store.update(pair[0], database=DatabaseSource("billing", query=query)))
    tab, home = dashboard, study.folder.parent
    tab.visit("studies", study.folder)
    expect(row_of(tab, study.folder)).to_contain_text("Churn · Open in this tab")

    def rename(to):
        form = popover(tab, row_of(tab, study.folder), "Rename")
        form.get_by_label("New name").fill(to)
        form.get_by_role("button", name="Save").click()

    store.rename(study, "a colleague's choice")
    rename("too late")
    expect(tab.main.get_by_role("alert")).to_contain_text("Someone else changed this study")
    tab.settle()
    rename(name)
    expect(tab.sidebar.locator(".sp-section")).to_have_text(name)
    tab.settle()
    export = popover(tab, row_of(tab, study.folder), "Export")
    (file := tmp_path / "sent.satpred").write_bytes(tab.download(export.get_by_role("button")))
    tab.page.keyboard.press("Escape")
    expect(export).to_have_count(0)
    popover(tab, row_of(tab, study.folder), "Delete").get_by_role("button").click()
    expect(row_of(tab, study.folder)).to_have_count(0)
    tab.settle()
    assert not study.folder.exists() and tab.main.get_by_role("alert").count() == 0

    before = set(home.iterdir())
    (cut := tmp_path / "cut.satpred").write_bytes(file.read_bytes()[:999])
    popover(tab, tab.main, "Import a study").locator("input").set_input_files(cut)
    expect(tab.main.get_by_role("alert")).to_contain_text("“cut.satpred” is damaged")
    tab.settle()
    popover(tab, tab.main, "Import a study").locator("input").set_input_files(file)
    expect(tab.main).to_contain_text(name)
    [imported] = set(home.iterdir()) - before
    row = row_of(tab, imported)
    row.get_by_text("Refreshing from the database is off").click()
    expect(row.get_by_test_id("stCode")).to_have_text(query)
    assert store.open_study(imported).manifest.database is None
    row.get_by_role("button", name="Allow refreshing").click()
    expect(row).not_to_contain_text(query)
    assert store.open_study(imported).manifest.database.query == query
    row.get_by_role("button", name="Open").click()
    expect(tab.page).to_have_title("Overview · satpred")
    tab.settle()
    assert tab.study_folder == imported and "120" in tab.main.inner_text()
