"""Reports in a real browser: the web page offline, Word's images, and the Report page."""

import io
import json

import docx
import pytest

import satpred
from satpred.reports import drawing
from satpred.reports.outline import describe
from tests.reporting import AWKWARD, ID_START, awkward_study, texts_of


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return awkward_study(tmp_path_factory.mktemp("reported") / "study")


def test_the_web_page_is_live_offline_and_literal(browser, study, tmp_path):
    address = satpred.report(study.folder, tmp_path / "report.html").path.as_uri()
    requests, errors = [], []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        # A request that the page's own policy refused would be reported here.
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.goto(address)
        charts = page.locator(".chart:has(.main-svg)")
        assert charts.count() == len(describe(study).charts)
        assert page.title() == page.locator("h1").inner_text() == study.name
        assert set(AWKWARD) <= set(page.locator("td").all_inner_texts())
        importance = page.locator("figure", has_text="Random forest importance").first
        assert set(AWKWARD) <= set(importance.locator(".ytick text").all_text_contents())
        assert page.locator("main img, main b, main a[href]").count() == 0

        importance.locator(".point path").first.hover(force=True)
        importance.locator(".hovertext").first.wait_for()
    assert (requests, errors) == ([address], [])


def test_word_gets_every_chart_from_one_browser_that_connects_nowhere(
    browser, study, tmp_path, monkeypatch
):
    log, flags, starts = tmp_path / "network.json", drawing.OfflineChromium.get_cli, []

    def logged(chromium):
        starts.append(chromium)
        return [*flags(chromium), f"--log-net-log={log}"]

    monkeypatch.setattr(drawing.OfflineChromium, "get_cli", logged)
    saved = satpred.report(study.folder, tmp_path / "report.docx")
    report = describe(study)
    assert saved.notices == report.notices
    assert len(docx.Document(str(saved.path)).inline_shapes) == len(report.charts)
    assert len(starts) == 1

    # The log is left unclosed when the browser is ended, so it is read line by line.
    head, *lines = log.read_text().splitlines()
    kinds = json.loads(head.rstrip(",") + "}")["constants"]["logEventTypes"]
    sending = {kinds[name] for name in ("TCP_CONNECT", "UDP_BYTES_SENT", "DNS_TRANSACTION")}
    events = [json.loads(line[:-1]) for line in lines if line.endswith("},")]
    assert events
    assert [event for event in events if event["type"] in sending] == []


def test_the_page_hands_out_reports_and_individuals_only_when_ticked(dashboard, server):
    dashboard.visit("report", awkward_study(server.home / "reported").folder)
    assert dashboard.main.get_by_text("The data are synthetic").is_visible()

    def fetched(kind):
        content = dashboard.download(dashboard.page.get_by_role("button", name=f"Download {kind}"))
        return content, " ".join(texts_of(f".{kind.lower()}", content))

    assert "Leaderboard" in fetched("HTML")[1]
    assert ID_START not in fetched("XLSX")[1]
    dashboard.main.get_by_text("Include individuals").click()
    dashboard.settle()
    content, words = fetched("DOCX")
    assert ID_START in words
    assert len(docx.Document(io.BytesIO(content)).inline_shapes) > 0
