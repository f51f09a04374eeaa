"""The middleware alone, called with made-up requests: no socket is opened."""

import asyncio
import unicodedata
from urllib.parse import urlencode

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from satpred.errors import SatpredError
from satpred.server.exposure import check_exposure
from satpred.server.guards import Gate
from satpred.server.sign_in import SESSION_SECONDS, WINDOW_SECONDS, SignIn
from satpred.settings import Server, load_settings

PASSWORD = "mật khẩu của phòng"
PAGE = PlainTextResponse("the dashboard")


def call(app, scope, *incoming):
    sent, waiting = [], list(incoming)

    async def receive():
        return waiting.pop(0)

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope, receive, send))
    return sent


def scope_of(own="127.0.0.1", peer="127.0.0.1", path="/", scheme="http", **headers):
    headers = {"host": "localhost:8501"} | {k.replace("_", "-"): v for k, v in headers.items()}
    return {
        "type": "http",
        "method": "GET",
        "scheme": scheme,
        "path": path,
        "query_string": b"",
        "server": (own, 8501),
        "client": (peer, 40_000),
        "headers": Headers(headers).raw,
    }


def status(app, **request):
    return call(app, scope_of(**request))[0]["status"]


def post(app, password, **request):
    body = urlencode({"password": password}).encode()
    form = {"content_type": "application/x-www-form-urlencoded", "content_length": str(len(body))}
    scope = scope_of(**form, **request) | {"method": "POST"}
    start, page = call(app, scope, {"type": "http.request", "body": body})
    return start["status"], Headers(raw=start["headers"]), page["body"].decode()


def session(app):
    return post(app, PASSWORD)[1]["set-cookie"].partition(";")[0]


def gate(address="127.0.0.1"):
    return Gate(PAGE, {"server.address": address, "server.port": 8501}.get)


@pytest.fixture
def write_settings(home):
    home.mkdir()
    return (home / "settings.toml").write_text


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", "192.0.2.7", "office-pc"])
def test_only_a_password_opens_an_address_beyond_loopback(address):
    with pytest.raises(SatpredError, match="set a password"):
        check_exposure(address, Server())
    check_exposure(address, Server(PASSWORD))
    assert status(gate(address)) == 503


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        (Server("short"), "at least 12"),
        (Server(hosts=("satpred.example.org",)), "set a password"),
        (Server(PASSWORD, ("*",)), "not a host name"),
        (Server(PASSWORD, ("https://satpred.example.org",)), "not a host name"),
    ],
)
def test_unsafe_settings_are_refused_on_loopback_too(server, cause):
    with pytest.raises(SatpredError, match=cause):
        check_exposure("127.0.0.1", server)


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({}, 200),
        ({"own": "::1", "peer": "::1", "host": "[::1]:8501", "origin": "http://[::1]:8501"}, 200),
        ({"own": "192.0.2.7"}, 403),
        ({"peer": "192.0.2.8"}, 403),
        ({"host": "localhost.example.org"}, 400),
        ({"host": "[bad"}, 400),
        ({"host": ""}, 400),
        ({"origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_without_a_password_only_this_computer_and_its_own_pages_get_in(request_, expected):
    assert status(gate(), **request_) == expected


def test_a_shared_server_answers_to_its_address_and_its_listed_names(write_settings, monkeypatch):
    write_settings('[server]\nhosts = ["Satpred.example.org"]')
    monkeypatch.setenv("SATPRED_PASSWORD", PASSWORD)
    hosts = ["192.0.2.7:8501", "satpred.example.org", "192.0.2.9", "example.org", "0.0.0.0"]
    statuses = [status(gate("0.0.0.0"), own="::ffff:192.0.2.7", host=host) for host in hosts]
    assert statuses == [401, 401, 400, 400, 400]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[server]\npassword = "hush-hush\n', "line 2"),
        ('[server]\npasword = "hush-hush"', "unknown field `pasword`"),
        ('[databases]\nbilling = "postgresql://a:hush-hush@b"', "wrong entry"),
    ],
)
def test_broken_settings_stop_the_server_and_quote_no_password(write_settings, text, cause):
    write_settings(text)
    with pytest.raises(SatpredError, match=cause) as refusal:
        load_settings()
    assert "hush" not in str(refusal.value)
    assert call(gate(), {"type": "lifespan"}, {"type": "lifespan.startup"}) == [
        {"type": "lifespan.startup.failed", "message": str(refusal.value)}
    ]


def test_a_named_settings_file_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("SATPRED_SETTINGS", str(tmp_path / "missing.toml"))
    with pytest.raises(SatpredError, match="cannot be read"):
        load_settings()


def test_signing_in_stays_on_this_site_and_sets_a_guarded_cookie():
    typed = unicodedata.normalize("NFD", PASSWORD)
    code, headers, _ = post(SignIn(PAGE, PASSWORD), typed, path="//\\example.org", scheme="https")
    assert (code, headers["location"]) == (303, "/%5Cexample.org")
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(headers["set-cookie"].split("; "))


def test_five_wrong_guesses_make_one_client_wait():
    now = 0
    app = SignIn(PAGE, PASSWORD, clock=lambda: now)
    assert [post(app, "guess")[0] for _ in range(6)] == [401] * 5 + [429]
    code, headers, page = post(app, PASSWORD)
    assert (code, headers["retry-after"]) == (429, "300")
    assert "try again in 5 minutes" in page
    assert post(app, PASSWORD, peer="192.0.2.8")[0] == 303
    now = WINDOW_SECONDS
    assert post(app, PASSWORD)[0] == 303


def test_guesses_from_many_addresses_pause_signing_in_but_not_the_signed_in():
    app = SignIn(PAGE, PASSWORD)
    cookie = session(app)
    assert [post(app, "guess", peer=f"192.0.2.{n}")[0] for n in range(51)] == [401] * 50 + [429]
    assert status(app, cookie=cookie) == 200
    assert post(app, "x" * 5_000)[0] == 413


def test_a_session_ends_with_time_or_signing_out():
    now = 0
    app = SignIn(PAGE, PASSWORD, clock=lambda: now)
    first, second = session(app), session(app)
    assert status(app, cookie=first, path="/sign-out") == 303
    assert [status(app, cookie=cookie) for cookie in (first, second, second + "x")] == [
        401,
        200,
        401,
    ]
    now = SESSION_SECONDS
    assert status(app, cookie=second) == 401
