"""Telling satpred's outputs by their content, where this data folder has no receipt for them:
they may have been moved, or written by another account or an earlier version."""

import codecs
import csv
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from satpred.study.record import MANIFEST

_HEAD_BYTES = 4 * 1024**2
_LAST_HEADERS = re.compile(
    r"\0prediction(\0lower\0upper|\0probability|(\0probability_[^\0]*){3,})(\0reason_\d+)*\Z"
)
_BYLINE = re.compile(
    r'<!doctype html>\n<html lang="\w+">.*?</h1><p class="aside">[^<]*satpred[^<]*</p></header>',
    re.DOTALL,
)


def looks_like_output(path: Path) -> bool:
    checks = {
        ".csv": _is_scored_csv,
        ".parquet": _is_scored_parquet,
        ".xlsx": _is_own_workbook,
        ".docx": _is_word_report,
        ".html": _is_web_report,
        ".satpred": _is_archive,
    }
    try:
        return checks[path.suffix.lower()](path)
    # However someone else's file trips a reader, it is not ours.
    except Exception:
        return False


def _is_scored(headers: Iterable[str]) -> bool:
    return bool(_LAST_HEADERS.search("\0".join(headers)))


def _head(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).decode(errors="replace")


def _member_head(path: Path, name: str) -> str:
    with zipfile.ZipFile(path) as package, package.open(name) as member:
        return member.read(_HEAD_BYTES).decode(errors="replace")


def _is_scored_csv(path: Path) -> bool:
    head = _head(path)
    has_mark = head.startswith(codecs.BOM_UTF8.decode())
    return has_mark and _is_scored(next(csv.reader(head[1:].splitlines(keepends=True))))


def _is_scored_parquet(path: Path) -> bool:
    import pyarrow.parquet as pq

    # pandas leaves notes in a schema that it saves again.
    schema = pq.read_schema(path)
    return not schema.metadata and _is_scored(schema.names)


def _was_saved_once(facts: str) -> bool:
    """Word and Excel move the second date whenever someone saves."""
    created, modified = re.findall(r"<dcterms:(?:created|modified)[^>]*>([^<]+)", facts)
    return bool(created == modified)


def _is_own_workbook(path: Path) -> bool:
    if not _was_saved_once(_member_head(path, "docProps/core.xml")):
        return False
    first_row = _member_head(path, "xl/worksheets/sheet1.xml").partition("</row>")[0]
    if headers := _texts(first_row):
        return _is_scored(headers)
    _title, byline, *_rest = _texts(_member_head(path, "xl/sharedStrings.xml"))
    return bool(re.search(r" satpred .*\d{4}\Z", byline))


def _texts(markup: str) -> list[str]:
    return re.findall(r"<t(?: [^>]*)?>([^<]*)</t>", markup)


def _is_word_report(path: Path) -> bool:
    facts = _member_head(path, "docProps/core.xml")
    return "<dc:creator>satpred</dc:creator>" in facts and _was_saved_once(facts)


def _is_web_report(path: Path) -> bool:
    return bool(_BYLINE.match(_head(path)))


def _is_archive(path: Path) -> bool:
    return '"format":' in _member_head(path, MANIFEST)
