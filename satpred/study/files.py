"""Whole files or none: a crash or a full disk never leaves half of one."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from satpred.errors import SatpredError
from satpred.i18n import _

PARTIAL = ".partial-"

Record = TypeVar("Record")


@contextmanager
def saving(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SatpredError(
            _(
                "“{name}” could not be saved ({cause}); free some space or choose another folder.",
                name=place.name,
                cause=os.strerror(error.errno) if error.errno else str(error),
            )
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, with the same ending, that takes the file's place once complete."""
    partial = path.with_name(f"{PARTIAL}{uuid.uuid4().hex[:12]}{path.suffix}")
    with saving(path):
        try:
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_json(path: Path, record: object) -> None:
    with replacing(path) as partial:
        partial.write_bytes(msgspec.json.encode(record))


def read_json(path: Path, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (msgspec.MsgspecError, OSError) as error:
        raise SatpredError(
            _(
                "The study's file “{name}” is missing or damaged; restore the study from a copy.",
                name=path.name,
            )
        ) from error


def fingerprint(*records: object) -> str:
    return hashlib.sha256(msgspec.json.encode(records, order="deterministic")).hexdigest()[:16]


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]
