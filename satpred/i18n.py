"""Wording and number formats in the reader's language."""

import datetime
import gettext
import io
import numbers
import string
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "vi": "Tiếng Việt"}
LOCALE_FOLDER = Path(__file__).parent / "locale"


_language: ContextVar[str | None] = ContextVar("language", default=None)
_ask_reader: Callable[[], str | None] | None = None


def language() -> str:
    return _language.get() or (_ask_reader and _ask_reader()) or "en"


def follow_reader(ask: Callable[[], str | None]) -> None:
    """Let the dashboard say whose page the current thread draws, outside any `speaking` block."""
    global _ask_reader
    _ask_reader = ask


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Word everything inside the block in this language. Other threads are not affected."""
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def cached_wording[**Given, Worded](
    size: int,
) -> Callable[[Callable[Given, Worded]], Callable[Given, Worded]]:
    """`lru_cache` for a result that holds worded text, so each language keeps its own."""

    def decorate(word: Callable[Given, Worded]) -> Callable[Given, Worded]:
        caches: dict[str, Any] = {code: lru_cache(size)(word) for code in LANGUAGES}

        @wraps(word)
        def cached(*arguments: Given.args, **named: Given.kwargs) -> Worded:
            worded: Worded = caches[language()](*arguments, **named)
            return worded

        return cached

    return decorate


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    # Compiled in memory, so that a checkout needs no build step and holds no stale binary.
    compiled = io.BytesIO()
    with (LOCALE_FOLDER / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@cache
def _separators(code: str) -> str:
    if code == "en":
        return ".,"
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return get_decimal_symbol(code) + get_group_symbol(code)


def separators() -> str:
    """The reader's decimal mark, then their thousands mark."""
    return _separators(language())


def number(value: float, spec: str = ",.6g") -> str:
    """A number under a Python format spec, with the reader's separators."""
    text = format(value, spec)
    if text.startswith("-") and not text.strip("-0.%"):
        text = format(0, spec)
    return text.translate(str.maketrans(".,", separators()))


def rounded(value: float) -> str:
    """A figure for reading: three decimals, fewer as it grows, and more where it is tiny."""
    size = abs(value)
    if 0 < size < 0.001:
        return number(value, ".2g")
    return number(value, ",.0f" if size >= 1000 else ",.1f" if size >= 100 else ",.3f")


def day(value: datetime.date) -> str:
    from babel.dates import format_date

    return format_date(value, "medium" if language() == "en" else "dd/MM/yyyy", locale=language())


def month(value: datetime.date) -> str:
    return f"{value:%Y-%m}" if language() == "en" else f"{value:%m/%Y}"


class _LocalFormatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, numbers.Integral):
            return number(int(value), format_spec or ",")
        if isinstance(value, numbers.Real):
            return number(float(value), format_spec or ",.6g")
        return format(value, format_spec)


def _(template: str, /, **values: object) -> str:
    """Translate now, filling `{name}` or `{share:.0%}` with numbers in the local format."""
    return _LocalFormatter().format(_catalogue(language()).gettext(template), **values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """Like `_`, choosing the form by `n`, which fills `{n}`."""
    template = _catalogue(language()).ngettext(one, many, int(n))
    return _LocalFormatter().format(template, n=n, **values)


@dataclass(frozen=True)
class Message:
    """A sentence that is stored unworded; `str()` words it for whoever reads it."""

    template: str
    values: dict[str, str | int | float] = field(default_factory=dict)
    plural: str | None = None

    def __str__(self) -> str:
        if self.plural is None:
            return _(self.template, **self.values)
        others = {name: value for name, value in self.values.items() if name != "n"}
        return ngettext(self.template, self.plural, int(self.values["n"]), **others)

    def filled(self, **values: object) -> str:
        """Word a constant whose values are known only now."""
        return _(self.template, **self.values, **values)


def later(template: str, /, **values: str | int | float) -> Message:
    """Mark a sentence for translation when it is read: for constants and for what is saved."""
    return Message(template, values)


def nlater(one: str, many: str, n: int, /, **values: str | int | float) -> Message:
    return Message(one, {"n": int(n), **values}, many)
