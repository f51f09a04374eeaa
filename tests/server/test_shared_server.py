"""A real Streamlit server behind the guards, on loopback."""

import http.client
import shutil
from contextlib import closing
from urllib.parse import urlencode

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from satpred.server.launcher import app_script

PASSWORD = "correct horse battery"
APP = """
import streamlit as st
from satpred.server.guards import guards

def main():
    st.download_button("Download", b"private rows", "rows.csv")

app = st.App(main, middleware=guards(st.get_option))
"""


def streamlit_run(script, *flags):
    arguments = ["run", str(script), "--server.port={port}", *flags]
    return f"from streamlit.web.cli import main; main({arguments!r})"


@pytest.fixture(scope="module")
def port(start_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    (folder / "app.py").write_text(APP)
    shutil.copytree(app_script().parent / ".streamlit", folder / ".streamlit")
    code = streamlit_run(folder / "app.py", "--server.address=0.0.0.0")
    with start_server(code, SATPRED_PASSWORD=PASSWORD) as (_, port, log):
        yield port
    assert "LOOKED UP" not in log.read_text()
    assert "Traceback" not in log.read_text()
    assert PASSWORD not in log.read_text()


def fetch(port, path, method="GET", body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, named)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def sign_in(port, path="/", password=PASSWORD, **headers):
    form, kind = urlencode({"password": password}), "application/x-www-form-urlencoded"
    return fetch(port, path, "POST", form, Content_Type=kind, **headers)


@pytest.fixture
def cookie(port):
    return sign_in(port)[1]["set-cookie"].partition(";")[0]


def open_socket(port, **headers):
    return connect(f"ws://127.0.0.1:{port}/_stcore/stream", additional_headers=headers, proxy=None)


def download_path(socket):
    socket.send(BackMsg(rerun_script={}).SerializeToString())
    while True:
        message = ForwardMsg.FromString(socket.recv(timeout=30))
        if path := message.delta.new_element.download_button.url:
            return path


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/"),
        ("GET", "/models?study=a"),
        ("GET", "/_stcore/health"),
        ("GET", "/_stcore/metrics"),
        ("GET", "/favicon.png"),
        ("PUT", "/_stcore/upload_file/a/b"),
        ("POST", "/_stcore/agent/interact"),
    ],
)
def test_every_path_asks_for_the_password(port, method, path):
    status, headers, page = fetch(port, path, method)
    assert status == 401
    assert b'type="password"' in page
    assert "default-src 'self'" in headers["content-security-policy"]


def test_signing_in_leads_to_the_link_that_was_followed(port, cookie):
    assert sign_in(port, "/models?study=a")[1]["location"] == "/models?study=a"
    assert b'id="root"' in fetch(port, "/models?study=a", Cookie=cookie)[2]


def test_a_download_needs_the_password_even_with_its_address(port, cookie):
    with open_socket(port, Cookie=cookie, Origin=f"http://127.0.0.1:{port}") as socket:
        path = download_path(socket)
        _, headers, body = fetch(port, path, Cookie=cookie)
        assert (body, headers["cache-control"]) == (b"private rows", "no-store")
        assert fetch(port, path)[0] == 401


def test_the_websocket_needs_the_password_and_this_origin(port, cookie):
    for headers in (
        {},
        {"Cookie": cookie, "Origin": "http://example.org"},
        {"Cookie": cookie, "Origin": "http://127.0.0.1:1"},
    ):
        with pytest.raises(InvalidStatus, match="403"), open_socket(port, **headers):
            pass


def test_signing_out_closes_an_open_websocket(port, cookie):
    with open_socket(port, Cookie=cookie) as socket:
        fetch(port, "/sign-out", Cookie=cookie)
        with pytest.raises(ConnectionClosed, match="1008"):
            download_path(socket)


def test_foreign_headers_are_refused_even_with_the_password(port, cookie):
    assert fetch(port, "/", Cookie=cookie, Host="example.org")[0] == 400
    assert sign_in(port, Origin="http://example.org")[0] == 403


def test_behind_a_proxy_guesses_count_per_visitor_and_the_cookie_is_secure(port):
    guesses = [sign_in(port, password="guess", X_Forwarded_For="192.0.2.1")[0] for _ in range(6)]
    assert guesses == [401] * 5 + [429]
    other = sign_in(port, X_Forwarded_For="192.0.2.2", X_Forwarded_Proto="https")
    assert "Secure" in other[1]["set-cookie"]
