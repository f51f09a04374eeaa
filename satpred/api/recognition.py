"""Telling satpred's outputs by their content, where this data folder has no receipt for them:
they may come from another computer or an earlier version."""

import codecs
import csv
import re
import zipfile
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


type Layout = tuple[str, ...] | None
"""A scored table's headers, or none for a report or an archive. None for anyone else's file."""


def output_layout(path: Path) -> Layout:
    readers = {
        ".csv": _scored_csv,
        ".parquet": _scored_parquet,
        ".xlsx": _workbook,
        ".docx": _word_report,
        ".html": _web_report,
        ".satpred": _archive,
    }
    try:
        return readers[path.suffix.lower()](path)
    # However someone else's file trips a reader, it is not ours.
    except Exception:
        return None


def _scored(headers: list[str]) -> Layout:
    return tuple(headers) if _LAST_HEADERS.search("\0".join(headers)) else None


def _head(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).decode(errors="replace")


def _member_head(path: Path, name: str) -> str:
    with zipfile.ZipFile(path) as package, package.open(name) as member:
        return member.read(_HEAD_BYTES).decode(errors="replace")


def _scored_csv(path: Path) -> Layout:
    head = _head(path)
    has_mark = head.startswith(codecs.BOM_UTF8.decode())
    return _scored(next(csv.reader(head[1:].splitlines(keepends=True)))) if has_mark else None


def _scored_parquet(path: Path) -> Layout:
    import pyarrow.parquet as pq

    # pandas leaves notes in a schema that it saves again.
    schema = pq.read_schema(path)
    return None if schema.metadata else _scored(schema.names)


def _was_saved_once(facts: str) -> bool:
    """Word and Excel move the second date whenever someone saves."""
    created, modified = re.findall(r"<dcterms:(?:created|modified)[^>]*>([^<]+)", facts)
    return bool(created == modified)


def _workbook(path: Path) -> Layout:
    if not _was_saved_once(_member_head(path, "docProps/core.xml")):
        return None
    first_row = _member_head(path, "xl/worksheets/sheet1.xml").partition("</row>")[0]
    if headers := _texts(first_row):
        return _scored(headers)
    _title, byline, *_rest = _texts(_member_head(path, "xl/sharedStrings.xml"))
    return () if re.search(r" satpred .*\d{4}\Z", byline) else None


def _texts(markup: str) -> list[str]:
    return re.findall(r"<t(?: [^>]*)?>([^<]*)</t>", markup)


def _word_report(path: Path) -> Layout:
    facts = _member_head(path, "docProps/core.xml")
    return () if "<dc:creator>satpred</dc:creator>" in facts and _was_saved_once(facts) else None


def _web_report(path: Path) -> Layout:
    return () if _BYLINE.match(_head(path)) else None


def _archive(path: Path) -> Layout:
    return () if '"format":' in _member_head(path, MANIFEST) else None
