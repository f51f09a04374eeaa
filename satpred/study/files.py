"""Whole files or none: a crash or a full disk never leaves half of one."""

import errno
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.leftovers import PARTIAL as PARTIAL
from satpred.study.leftovers import partial_name, patiently

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def saving(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise SatpredError(
                _("The disk is full, so this could not be saved; free some space and try again.")
            ) from error
        raise SatpredError(
            _(
                "“{name}” could not be saved ({cause}); check that its folder exists and may be "
                "written to, and that no other program has it open.",
                name=place.name,
                cause=os.strerror(error.errno) if error.errno else str(error),
            )
        ) from error


class DamagedFileError(SatpredError):
    pass


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    # Arrow and NumPy complain about a file's content in many ways.
    except Exception as error:
        raise DamagedFileError(
            _(
                "The study's file “{name}” is missing or damaged; restore the study from a copy.",
                name=path.name,
            )
        ) from error


def unless_damaged[*Given, Read](read: Callable[[*Given], Read], *given: *Given) -> Read | None:
    with suppress(DamagedFileError):
        return read(*given)
    return None


def move(path: Path, place: Path) -> None:
    patiently(lambda: path.replace(place))


@contextmanager
def replacing(path: Path, prefix: str = PARTIAL) -> Iterator[Path]:
    """Yield a temporary path, with the same ending, that takes the file's place once complete."""
    partial = path.parent / (partial_name(prefix) + path.suffix)
    with saving(path):
        try:
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            move(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def write_json(path: Path, record: object) -> None:
    with replacing(path) as partial:
        partial.write_bytes(msgspec.json.encode(record))


def read_json[Record](path: Path, kind: type[Record]) -> Record:
    with reading(path):
        return msgspec.json.decode(path.read_bytes(), type=kind)


def fingerprint(*records: object) -> str:
    return hashlib.sha256(msgspec.json.encode(records, order="deterministic")).hexdigest()[:16]


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]
