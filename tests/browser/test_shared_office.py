"""A server with a password and a database, as someone in the office meets it."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Dashboard, Server
from tests.database.subscribers import add_subscribers
from tests.studies import new_study

PASSWORD = "mật khẩu của phòng"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    home = tmp_path_factory.mktemp("office")
    (home / "settings.toml").write_text(
        f"[server]\npassword = '{PASSWORD}'\n"
        f"[databases.billing]\nurl = 'sqlite:///{home / 'billing.db'}'",
        encoding="utf-8",
    )
    with Server(home) as running:
        yield running


def test_a_direct_link_asks_for_the_password_and_then_uploads_work(browser, office, tmp_path):
    (tmp_path / "few.csv").write_text("fee,churn\n" + "1.5,Yes\n2.5,No\n" * 20)
    with Dashboard(browser, office) as tab:
        tab.page.goto(f"{office.url}/studies")
        tab.sign_in("a wrong guess")
        expect(tab.page.get_by_role("alert")).to_have_text("That is not the password; try again.")
        tab.sign_in(PASSWORD)
        expect(tab.page).to_have_title("Studies · satpred")
        tab.upload(tmp_path / "few.csv")
        expect(tab.sidebar).to_contain_text("few")
        tab.sidebar.get_by_role("link", name="Sign out").click()
        expect(tab.page.get_by_label("Password")).to_be_visible()


def test_a_tab_that_was_signed_out_elsewhere_goes_to_sign_in_untouched(browser, office):
    with Dashboard(browser, office) as tab:
        tab.page.goto(f"{office.url}/studies")
        tab.sign_in(PASSWORD)
        tab.settle()
        tab.context.request.get(f"{office.url}/sign-out")
        expect(tab.page.get_by_label("Password")).to_be_visible()


def test_the_sign_in_page_keeps_the_tabs_language(browser, office):
    with Dashboard(browser, office) as tab:
        tab.page.goto(f"{office.url}/?lang=vi")
        expect(tab.page.get_by_role("button")).to_have_text("Đăng nhập")


def test_after_a_restart_an_open_tab_signs_in_and_is_back_where_it_was(browser, office):
    study = new_study(office.home / "open one")
    with Dashboard(browser, office) as tab:
        tab.page.goto(office.url)
        tab.sign_in(PASSWORD)
        tab.visit("data", study.folder)
        place = tab.page.url
        office.restart()
        tab.sign_in(PASSWORD)
        tab.settle()
        assert tab.page.url == place
        expect(tab.sidebar).to_contain_text("open one")


def test_a_study_starts_from_a_database_and_is_refreshed(browser, office):
    database = sqlite3.connect(office.home / "billing.db", isolation_level=None)
    with closing(database), Dashboard(browser, office) as tab:
        add_subscribers(database, range(60))
        tab.page.goto(office.url)
        tab.sign_in(PASSWORD)
        tab.page.get_by_text("Or read from a database").click()
        tab.page.get_by_text("Query", exact=True).click()
        tab.page.get_by_label("One SELECT query").fill("DELETE FROM lines")
        tab.page.get_by_role("button", name="Read", exact=True).click()
        expect(tab.main.get_by_role("alert")).to_contain_text("write one query")

        tab.page.get_by_text("Table", exact=True).click()
        tab.choose("Table or view", "lines")
        tab.page.get_by_role("button", name="Read", exact=True).click()
        expect(tab.sidebar).to_contain_text("lines")
        add_subscribers(database, range(60, 75))
        tab.go("Data")
        tab.press("Refresh from the database")
        expect(tab.main).to_contain_text("Rows read: 75, where there were 60.")
