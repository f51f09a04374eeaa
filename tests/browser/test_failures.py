"""What goes wrong around the dashboard is told in satpred's own sentences."""

import shutil

from playwright.sync_api import expect

from tests.browser.driver import Dashboard, Server
from tests.studies import new_study
from tests.tables import write_customers


def test_without_openmp_the_dashboard_opens_runs_and_says_what_to_install(
    browser, tmp_path, lose_openmp
):
    lose_openmp()
    with Server(tmp_path / "home") as server, Dashboard(browser, server) as tab:
        tab.visit()
        expect(tab.main).to_contain_text("LightGBM needs the OpenMP library")
        expect(tab.main).to_contain_text("The other models work without it.")
        tab.upload(write_customers(tmp_path / "leavers.csv", "Churn"))
        tab.run()
        expect(tab.main).to_contain_text("Waiting days")
        tab.go("Models")
        expect(tab.main).to_contain_text("LightGBM needs the OpenMP library")


def test_a_failed_download_gives_its_cause(dashboard, server):
    study = new_study(server.home / "vanishing")
    dashboard.visit("studies", study.folder)
    dashboard.page.locator(".st-key-study-vanishing").get_by_role("button", name="Export").click()
    shutil.rmtree(study.folder)
    dashboard.page.get_by_test_id("stDownloadButton").get_by_role("button").click()
    expect(dashboard.page.get_by_test_id("stToast")).to_contain_text("is not a study")


def test_a_download_that_fails_again_is_explained_again(dashboard, server):
    study = new_study(server.home / "emptied")
    dashboard.visit("report", study.folder)
    shutil.rmtree(study.folder)
    toast = dashboard.page.get_by_test_id("stToast")
    for _attempt in range(2):
        dashboard.page.get_by_role("button", name="Download XLSX").click()
        expect(toast).to_contain_text("is missing or damaged; restore the study from a copy.")
        assert toast.get_by_test_id("stToastText").evaluate("e => e.scrollHeight <= e.clientHeight")
        expect(dashboard.page.get_by_text("Failed to generate file")).to_be_hidden()
        toast.hover()
        toast.get_by_role("button", name="Close").click()
        expect(toast).to_have_count(0)
