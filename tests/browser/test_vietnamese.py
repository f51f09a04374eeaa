"""The language follows the browser, can be switched, and stays."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Dashboard
from tests.studies import new_study, trained

# The words that the style sheet puts in place of an element's own.
OVERWRITTEN = """element => [element, ...element.querySelectorAll('*')]
  .filter(one => getComputedStyle(one).fontSize === '0px')
  .map(one => getComputedStyle(one, '::after').content).filter(said => said !== 'none').join()"""


@pytest.fixture(scope="module")
def study(server):
    return trained(new_study(server.home / "vietnamese")).folder


@pytest.mark.parametrize(
    ("locale", "first", "other", "then", "models"),
    [
        ("vi-VN", "Dữ liệu", "English", "Data", "Models"),
        ("fr-FR", "Data", "Tiếng Việt", "Dữ liệu", "Mô hình"),
    ],
)
def test_a_switch_survives_a_refresh_and_another_page(
    browser, server, study, locale, first, other, then, models
):
    with Dashboard(browser, server, locale=locale) as tab:
        title = tab.page.locator("h1")
        tab.visit("data", study)
        expect(title).to_have_text(first)
        tab.sidebar.get_by_text(other).click()
        expect(title).to_have_text(then)
        tab.settle()
        tab.page.reload()
        expect(title).to_have_text(then)
        tab.go(models)
        expect(title).to_have_text(models)
        tab.page.reload()
        expect(title).to_have_text(models)


def test_streamlits_own_words_are_translated(browser, server, study):
    with Dashboard(browser, server, locale="vi-VN") as tab:
        page = tab.page
        tab.visit()
        uploader = page.get_by_test_id("stFileUploaderDropzone")
        assert uploader.evaluate(OVERWRITTEN) == '"Chọn tệp","Tối đa 1.024 MB"'

        tab.visit("actions", study)
        box, options = (
            page.get_by_role("combobox", name="Cột kèm theo"),
            page.get_by_role("listbox"),
        )
        box.click()
        assert options.evaluate(OVERWRITTEN) == '"Chọn tất cả"'
        box.fill("zzzz")
        expect(options).to_contain_text("No results")
        assert options.evaluate(OVERWRITTEN) == '"Không có mục nào để chọn"'

        tab.visit("data", study)
        tab.open_tab("Biến mục tiêu")
        page.get_by_role("spinbutton", name="Từ giá trị này trở lên").fill("7")
        assert page.get_by_test_id("InputInstructions").evaluate(OVERWRITTEN) == '"Nhấn Enter"'
