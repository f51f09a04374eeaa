"""The one page that is shown before the password is given."""

import html
import re
from string import Template

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse

from satpred.i18n import LANGUAGES, Message, _, speaking

_PAGE = Template("""<!doctype html>
<html lang="$language">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>satpred</title>
<link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  body { margin: 0; min-height: 100vh; display: grid; place-items: center;
         background: light-dark(#f4f6f8, #0e1117) }
  form { width: min(20rem, 78vw); padding: 2rem; display: grid; gap: .5rem; border-radius: .75rem;
         background: light-dark(#fff, #1a1f29); border: 1px solid #8c96a044 }
  h1, p { margin: 0 }
  h1 { font-size: 1.6rem; color: light-dark(#1f6c9c, #56b4e9) }
  label { margin-top: .75rem; font-weight: 600 }
  input, button { font: inherit; padding: .55rem .75rem; border-radius: .5rem }
  input { border: 1px solid #8c96a0; background: none; min-width: 0 }
  button { margin-top: .5rem; border: 0; background: #1f6c9c; color: #fff; cursor: pointer }
  [role=alert] { color: light-dark(#b34700, #ffa666) }
</style>
<form method="post">
  <h1>satpred</h1>
  <p>$hint</p>
  <label for="password">$label</label>
  <input id="password" name="password" type="password" autocomplete="current-password"
         required autofocus>
  <p role="alert">$problem</p>
  <button>$button</button>
</form>
</html>
""")


def sign_in_page(
    connection: HTTPConnection, status: int, problem: Message | None = None
) -> HTMLResponse:
    wanted = re.findall(r"(?:^|,)\s*([a-z]+)", connection.headers.get("accept-language", ""))
    chosen = connection.query_params.getlist("lang")
    language = next((code for code in chosen + wanted if code in LANGUAGES), "en")
    with speaking(language):
        words = {
            "language": language,
            "hint": _("Whoever runs this server can give you its password."),
            "label": _("Password"),
            "problem": str(problem or ""),
            "button": _("Sign in"),
        }
    page = _PAGE.substitute({name: html.escape(text) for name, text in words.items()})
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})
