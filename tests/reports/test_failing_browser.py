"""Whatever becomes of the browser, the Word report is written and says why it has no images."""

import os
import subprocess
import sys

import psutil
import pytest

from tests.reporting import texts_of
from tests.studies import is_gone

IMPATIENT = (
    "from satpred.reports import drawing; drawing.PATIENCE = 2;"
    "from satpred.cli.main import start; start()"
)
with_shell = pytest.mark.skipif(os.name != "posix", reason="The stand-in is a shell script")


def reported(study, browser):
    """In a process of its own, which a thread left waiting would keep from ending."""
    out = browser.parent / "report.docx"
    ended = subprocess.run(
        [sys.executable, "-c", IMPATIENT, "report", study.folder, "--out", out],
        env=os.environ | {"BROWSER_PATH": str(browser)},
        capture_output=True,
        text=True,
        timeout=90,
        check=True,
    )
    (reason,) = (said for said in texts_of(".docx", out.read_bytes()) if "Word gets" in said)
    assert reason in ended.stdout
    assert ended.stderr == ""
    return reason


def stand_in(folder, script):
    (browser := folder / "browser").write_text(f"#!/bin/sh\n{script}\n")
    browser.chmod(0o700)
    return browser


def test_a_stale_browser_path_is_named(study, tmp_path):
    assert "BROWSER_PATH names no program" in reported(study, tmp_path / "uninstalled")


@with_shell
def test_a_browser_that_ends_at_once_costs_only_the_images(study, tmp_path):
    assert "the browser failed" in reported(study, stand_in(tmp_path, "exit 1"))


@with_shell
def test_a_browser_that_never_answers_is_given_up_and_ended(study, tmp_path):
    browser = stand_in(tmp_path, f"echo $$ > '{tmp_path}/pid'; exec sleep 120")
    assert "did not answer within 2 seconds" in reported(study, browser)
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or is_gone(psutil.Process(pid))
