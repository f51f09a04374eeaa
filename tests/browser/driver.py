"""Driving the dashboard as a user does."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)

# True once the script has ended and the page has stood still for a moment.
SETTLED = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  const busy = !app || app.dataset.testScriptState !== 'notRunning'
    || !document.querySelector('h1, .sp-headline')
    || document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
  if (busy || !window.calmSince) window.calmSince = performance.now();
  return performance.now() - window.calmSince > 200;
}"""


def program(*names):
    """The first that is installed. CI installs them all, so there none may be missing."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(process, port):
    while process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise RuntimeError("The server did not start")


class Server:
    def __init__(self, home, command=(sys.executable, "-m", "satpred"), folder=None):
        self.home, self.command, self.folder = Path(home), list(command), folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.process = subprocess.Popen(
            [*self.command, "serve", "--port", str(self.port), "--no-browser"],
            env=os.environ | {"SATPRED_HOME": str(self.home)},
            cwd=self.folder,
        )
        wait_for_port(self.process, self.port)
        return self

    def __exit__(self, *_error):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.__exit__()
        self.__enter__()


class Dashboard:
    def __init__(self, browser, server, **options):
        self.server, self.foreign = server, []
        self.context = browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}, **options}
        )
        self.context.set_default_timeout(PATIENCE)
        self.context.route(lambda url: not url.startswith(server.url), self._refuse)
        self.page = self.context.new_page()
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def _refuse(self, route):
        self.foreign.append(route.request.url)
        route.abort()

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.context.close()
        assert self.foreign == []

    def settle(self):
        self.page.evaluate("window.calmSince = 0")
        self.page.wait_for_function(SETTLED)
        assert self.page.get_by_test_id("stException").count() == 0
        assert self.page.get_by_text("Something went wrong").count() == 0

    def visit(self, path="", study=None):
        """`study` is a folder in the server's home."""
        self.page.goto(
            f"{self.server.url}/{path}" + (f"?study={Path(study).name}" if study else "")
        )
        self.settle()

    def sign_in(self, password):
        self.page.get_by_label("Password").fill(password)
        self.page.get_by_role("button", name="Sign in").click()

    def go(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        self.settle()

    def upload(self, file):
        self.visit()
        self.page.locator("input[type=file]").set_input_files(file)
        expect(self.page.locator(".st-key-upload")).to_have_count(0)
        self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()
        self.settle()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def enter(self, label, number):
        box = self.page.get_by_role("spinbutton", name=label)
        box.fill(str(number))
        box.press("Enter")
        self.settle()

    def figures(self, key):
        """The key figures in the container with this key."""
        shown = self.page.locator(f".st-key-{key} .sp-value").all_inner_texts()
        return [float(re.search(r"-?[\d.]+", text.replace("−", "-"))[0]) for text in shown]

    def run(self):
        """Press Run, and wait until the job has ended."""
        self.page.locator(".st-key-run button").click()
        expect(self.sidebar.get_by_test_id("stProgress")).to_be_visible()
        expect(self.sidebar.get_by_test_id("stProgress")).to_have_count(0)
        self.settle()

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        return Path(started.value.path()).read_bytes()

    @property
    def headline(self):
        return self.page.locator(".sp-headline").first.inner_text()

    @property
    def study_folder(self):
        return self.server.home / self.page.evaluate(
            "new URLSearchParams(location.search).get('study')"
        )

    def screenshot(self, path, whole=True):
        """The page scrolls inside its frame, so the window grows to show the whole of it."""
        size = self.page.viewport_size
        if whole:
            height = self.main.evaluate("main => main.scrollHeight")
            self.page.set_viewport_size({**size, "height": max(height, size["height"])})
        self.page.wait_for_timeout(600)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
