import socket
import time

import pytest

from satpred.cli.main import main
from satpred.server.launcher import app_script, free_port


def test_serve_refuses_the_network_without_a_password(capsys, monkeypatch):
    monkeypatch.setattr("satpred.server.launcher.free_port", lambda *_: pytest.fail("It went on"))
    assert main(["serve", "--host", "0.0.0.0"]) == 2
    assert capsys.readouterr().err.endswith("set a password in SATPRED_PASSWORD first.\n")


def test_streamlit_run_refuses_it_too(start_server):
    words = ["run", str(app_script()), "--server.address=0.0.0.0", "--server.port={port}"]
    with start_server(f"from streamlit.web.cli import main; main({words!r})") as (process, _, log):
        assert process.poll() == 3
    assert "set a password in SATPRED_PASSWORD" in log.read_text()
    assert "Traceback" not in log.read_text()
    assert "LOOKED UP" not in log.read_text()


def test_a_busy_port_is_passed_over_unless_it_was_asked_for(capsys, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy, free = taken.getsockname()[1], free_port("127.0.0.1", 0)
        monkeypatch.setattr("satpred.server.launcher.USUAL_PORTS", [busy, free])
        assert free_port("127.0.0.1", None) == free
        assert main(["serve", "--port", str(busy)]) == 2
    assert f"Port {busy} at 127.0.0.1 is in use" in capsys.readouterr().err


def test_serve_opens_the_browser_and_ignores_unsafe_variables(start_server):
    code = """
import streamlit, webbrowser
from satpred.cli.main import main
statistics = lambda: streamlit.get_option("browser.gatherUsageStats")
webbrowser.open = lambda url: print("Opened", url, statistics(), flush=True)
main(["--port={port}"])
"""
    with start_server(code, STREAMLIT_BROWSER_GATHER_USAGE_STATS="true") as (_, port, log):
        for _ in range(200):
            if "Opened" not in log.read_text():
                time.sleep(0.05)
    assert f"Opened http://127.0.0.1:{port} False" in log.read_text()
