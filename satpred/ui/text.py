"""Showing text that may hold users' words. Streamlit reads most strings as Markdown."""

import html
import re
from collections.abc import Iterable

import streamlit as st

from satpred.findings import Finding, Severity

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Escaping does not stop links, emoji codes, or arrows and dashes from being made of these.
_JOINT = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~=])(?=[-<>=])", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """For wherever Streamlit insists on Markdown: labels, help, tabs, and options of radios."""
    joined = _JOINT.sub(_WORD_JOINER, " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def _block(style: str, text: object, tag: str = "p") -> None:
    st.html(f'<{tag} class="sp-{style}">{html.escape(str(text))}</{tag}>')


def headline(text: object) -> None:
    """A page's finding, in one plain sentence."""
    _block("headline", text)


def section(text: object) -> None:
    _block("section", text, "h3")


def file_name(text: str) -> None:
    """A long name breaks after an underscore rather than inside a word."""
    st.html(f'<h3 class="sp-section">{html.escape(text).replace("_", "_<wbr>")}</h3>')


def say(text: object) -> None:
    _block("say", text)


def aside(text: object) -> None:
    """Small print: a method, a sample size."""
    _block("aside", text)


def note(text: object) -> None:
    _block("box sp-note", text)


def warn(text: object) -> None:
    _block("box sp-warn", text)


def fault(text: object) -> None:
    st.html(f'<p class="sp-box sp-fault" role="alert">{html.escape(str(text))}</p>')


def bullets(items: Iterable[object]) -> None:
    if listed := "".join(f"<li>{html.escape(str(item))}</li>" for item in items):
        st.html(f'<ul class="sp-list">{listed}</ul>')


def findings(found: Iterable[Finding]) -> None:
    """Warnings in boxes, then the notes as a list."""
    each = list(found)
    for finding in each:
        if finding.severity is Severity.WARNING:
            warn(finding.message)
    bullets(finding.message for finding in each if finding.severity is Severity.NOTE)


def figures(*cards: tuple[object, object] | tuple[object, object, object]) -> None:
    """A row of key figures: label, value and, if wanted, a line beneath."""
    drawn = "".join(
        '<div class="sp-figure">'
        + "".join(
            f'<div class="sp-{style}">{html.escape(str(part))}</div>'
            for style, part in zip(("label", "value", "aside"), card, strict=False)
        )
        + "</div>"
        for card in cards
    )
    st.html(f'<div class="sp-figures">{drawn}</div>')
