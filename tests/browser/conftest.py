"""A real server on loopback, and the Chromium on PATH."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Dashboard, Server, program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def dashboard(browser, server):
    """One tab. The test fails if a page broke, or asked for anything beyond the server."""
    with Dashboard(browser, server) as tab:
        yield tab
