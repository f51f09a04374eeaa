"""Middleware that every request passes before Streamlit sees it."""

import sys
from collections.abc import Callable
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.server.exposure import check_exposure, host_name, is_loopback, local_url, unmapped
from satpred.server.sign_in import SignIn, refuse
from satpred.settings import load_settings

SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'; "
        "base-uri 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer" browsers would send the sign-in form with a null Origin.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guards(option: Callable[[str], Any]) -> list[Middleware]:
    """For `st.App`. `option` is `st.get_option`, which knows the address however it was given."""
    return [Middleware(SafetyHeaders), Middleware(Gate, option=option)]


class SafetyHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SAFETY_HEADERS)
                if "/media/" in scope["path"] and "/static/" not in scope["path"]:
                    # Downloads hold people's rows, which no proxy or browser should keep.
                    headers["Cache-Control"] = "no-store"
            await send(message)

        await self.app(scope, receive, send_with_headers)


class Gate:
    """Stops an unsafe start, then lets in only requests for this server from its own pages."""

    def __init__(self, app: ASGIApp, option: Callable[[str], Any]) -> None:
        self.app = app
        self.address = option("server.address") or ""
        self.port = option("server.port")
        self.problem: str | None = None
        try:
            server = load_settings().server
            check_exposure(self.address, server)
        except SatpredError as error:
            # Raised from here, Uvicorn would take it for a lack of lifespan support and serve on.
            self.problem = str(error)
            return
        self.has_password = bool(server.password)
        self.hosts = {*map(host_name, server.hosts), self.address.lower()} - {"", "0.0.0.0", "::"}
        if server.password:
            self.app = SignIn(app, server.password)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._start(scope, receive, send)
            return
        headers = Headers(scope=scope)
        if refusal := self._refusal(scope, headers):
            await refuse(refusal, scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _start(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.problem:
            await receive()
            await send({"type": "lifespan.startup.failed", "message": self.problem})
            return
        url = local_url(self.address, self.port)
        print(_("satpred is at {url} (press Ctrl+C to stop it).", url=url), file=sys.stderr)
        await self.app(scope, receive, send)

    def _refusal(self, scope: Scope, headers: Headers) -> PlainTextResponse | None:
        if self.problem:
            return PlainTextResponse(_("satpred did not start; see its log."), 503)

        # The sockets tell the truth even where the options do not, as under another ASGI server.
        own, peer = ((scope.get(end) or [""])[0] for end in ("server", "client"))
        if not self.has_password and not (is_loopback(own) and is_loopback(peer)):
            return PlainTextResponse(
                _("This server has no password, so it answers only its own computer."), 403
            )

        host = headers.get("host", "")
        name = host_name(host)
        if not name or not (is_loopback(name) or name == unmapped(own) or name in self.hosts):
            return PlainTextResponse(
                _("This server does not answer to that name; add it to hosts in its settings."), 400
            )

        # Ports count: another program on this computer is another site. Only an exact match also
        # keeps Streamlit from looking up its public address to judge the origin.
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse(_("Requests from other sites are refused."), 403)
        return None
