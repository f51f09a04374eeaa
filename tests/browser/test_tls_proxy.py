"""The dashboard behind a real nginx, set up with the very block that the manual gives."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Dashboard, Server, free_port, program, wait_for_port
from tests.tables import write_customers

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "deployment.md"
NAME = "satpred.localhost"
"""A browser takes any name under `localhost` to loopback, with no look-up."""
PASSWORD = "a long phrase of our own"


def configuration(folder, port, server):
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "satpred.example.org": NAME,
        "/etc/ssl/certs": str(folder),
        "/etc/ssl/private": str(folder),
        "http://127.0.0.1:8501": server.url,
    }.items():
        assert theirs in block
        block = block.replace(theirs, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    buffers = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    alone = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
    return f"{alone} http {{ access_log off; {buffers} {block} }}"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    nginx, openssl = program("nginx", "/usr/sbin/nginx"), program("openssl")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    certify = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout satpred.key"
    command = [openssl, *certify.split(), "-out", "satpred.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (home := folder / "home").mkdir()
    (home / "settings.toml").write_text(f"[server]\npassword = '{PASSWORD}'\nhosts = ['{NAME}']")
    with Server(home) as server:
        (folder / "nginx.conf").write_text(configuration(folder, port, server))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                wait_for_port(process, port)
                yield SimpleNamespace(url=f"https://{NAME}:{port}", home=home)
            finally:
                process.kill()


def test_signing_in_uploading_running_and_downloading_pass_through(browser, proxy, tmp_path):
    file = write_customers(tmp_path / "leavers.csv", "Churn")
    # Past nginx's own limit on an upload, which the manual raises.
    file.write_text(file.read_text() + "\n" * 1_100_000)
    with Dashboard(browser, proxy, ignore_https_errors=True) as tab:
        assert tab.page.goto(proxy.url).status == 401
        tab.sign_in(PASSWORD)
        tab.settle()
        (session,) = (one for one in tab.context.cookies() if one["httpOnly"])
        assert (session["secure"], session["domain"]) == (True, NAME)

        tab.upload(file)
        tab.run()
        expect(tab.main).to_contain_text("Waiting days")
        tab.visit("report", tab.study_folder)
        assert b"Leaderboard" in tab.download(tab.page.get_by_role("button", name="Download HTML"))

        tab.sidebar.get_by_role("link", name="Sign out").click()
        expect(tab.page.get_by_label("Password")).to_be_visible()
        assert tab.page.url.startswith(proxy.url)


def test_a_name_that_is_not_listed_is_refused(browser, proxy):
    other = SimpleNamespace(url=proxy.url.replace(NAME, "other.localhost"))
    with Dashboard(browser, other, ignore_https_errors=True) as tab:
        assert tab.page.goto(other.url).status == 400
