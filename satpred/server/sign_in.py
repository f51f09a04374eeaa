"""One shared password in front of pages, the WebSocket, uploads and downloads."""

import math
import secrets
import time
import unicodedata
from collections import deque
from collections.abc import Callable
from urllib.parse import parse_qs, quote

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from satpred.i18n import later, nlater
from satpred.server.sign_in_page import sign_in_page

SESSION_SECONDS = 12 * 60 * 60
WINDOW_SECONDS = 5 * 60
GUESSES_EACH = 5
GUESSES_IN_ALL = 50
LARGEST_FORM = 4096
POLICY_VIOLATION = 1008


class Guesses:
    """Recent wrong passwords. The limit on all of them stops a guesser with many addresses."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque(maxlen=GUESSES_IN_ALL)

    def add(self, client: str, now: float) -> None:
        self._recent.append((now, client))

    def wait(self, client: str, now: float) -> float:
        """Seconds until this client may try again."""
        own = [when for when, who in self._recent if who == client]
        blocking = own[-GUESSES_EACH:][:1] if len(own) >= GUESSES_EACH else []
        if len(self._recent) == GUESSES_IN_ALL:
            blocking.append(self._recent[0][0])
        return max([0, *(when + WINDOW_SECONDS - now for when in blocking)])


class SignIn:
    """Sessions are random tokens held in memory: a cookie says nothing about the password."""

    def __init__(self, app: ASGIApp, password: str, clock: Callable[[], float] = time.time) -> None:
        self.app = app
        self._password = _comparable(password)
        self._clock = clock
        self._guesses = Guesses()
        self._expiries: dict[str, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        token = connection.cookies.get(_cookie_name(connection), "")
        response: Response
        if _is_form(connection):
            response = await self._try_password(Request(scope, receive))
        elif scope["type"] == "http" and scope["path"].endswith("/sign-out"):
            self._expiries.pop(token, None)
            response = RedirectResponse("./", 303)
            response.delete_cookie(_cookie_name(connection))
        elif not self._is_live(token):
            response = sign_in_page(connection, 401)
        else:
            if scope["type"] == "websocket":
                receive = self._while_live(token, receive, send)
            await self.app(scope, receive, send)
            return
        await refuse(response, scope, receive, send)

    def _is_live(self, token: str) -> bool:
        return self._clock() < self._expiries.get(token, -math.inf)

    def _while_live(self, token: str, receive: Receive, send: Send) -> Receive:
        """A tab that is left open stops working when its session ends."""

        async def checked() -> Message:
            message = await receive()
            if message["type"] != "websocket.receive" or self._is_live(token):
                return message
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}

        return checked

    async def _try_password(self, request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > LARGEST_FORM:
            return sign_in_page(request, 413)
        form = parse_qs((await request.body()).decode(errors="replace"))

        # Nothing is awaited from here on, so guesses sent together are still counted one by one.
        client, now = request.client.host if request.client else "", self._clock()
        if wait := self._guesses.wait(client, now):
            problem = nlater(
                "Too many wrong passwords; try again in {n} minute.",
                "Too many wrong passwords; try again in {n} minutes.",
                math.ceil(wait / 60),
            )
            refusal = sign_in_page(request, 429, problem)
            refusal.headers["Retry-After"] = str(math.ceil(wait))
            return refusal
        if not secrets.compare_digest(_comparable(form.get("password", [""])[0]), self._password):
            self._guesses.add(client, now)
            return sign_in_page(request, 401, later("That is not the password; try again."))

        token = secrets.token_urlsafe(32)
        self._expiries = {old: end for old, end in self._expiries.items() if end > now}
        self._expiries[token] = now + SESSION_SECONDS
        response = RedirectResponse(_own_address(request), 303)
        response.set_cookie(
            _cookie_name(request),
            token,
            max_age=SESSION_SECONDS,
            secure=request.scope["scheme"] == "https",
            httponly=True,
            samesite="lax",
        )
        return response


async def refuse(response: Response, scope: Scope, receive: Receive, send: Send) -> None:
    """Answer in the application's place. A WebSocket closed before it is accepted gets 403."""
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": POLICY_VIOLATION})
    else:
        await response(scope, receive, send)


def _comparable(password: str) -> bytes:
    """Vietnamese keyboards write one letter as one character or as two."""
    return unicodedata.normalize("NFC", password).encode()


def _cookie_name(connection: HTTPConnection) -> str:
    """Cookies ignore ports, so two servers on one computer need two names."""
    return f"satpred_session_{(connection.scope.get('server') or ('', 0))[1]}"


def _is_form(connection: HTTPConnection) -> bool:
    """The sign-in form posts to whichever page it stood in for; Streamlit has no such forms."""
    content_type = connection.headers.get("content-type", "")
    return connection.scope.get("method") == "POST" and content_type.startswith(
        "application/x-www-form-urlencoded"
    )


def _own_address(request: Request) -> str:
    """With one leading slash only, as two would name another site."""
    path = "/" + quote(request.scope["path"].lstrip("/"))
    query = request.scope["query_string"].decode("latin-1")
    return f"{path}?{query}" if query else path
