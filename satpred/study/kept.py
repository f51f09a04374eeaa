"""Slow results kept in a run's folder. Any of them may be deleted, and is then computed again."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock

from satpred.errors import SatpredError
from satpred.study.files import fingerprint, read_json, write_json

LAYOUT = 1
"""Raise this when a kept record changes its meaning; it is then computed afresh."""


def kept_path(run_folder: Path, name: str, *of: object) -> Path:
    return run_folder / f"{name}-{fingerprint(LAYOUT, *of)}.json"


def kept[Record](path: Path, kind: type[Record], compute: Callable[[], Record]) -> Record:
    """Whoever comes second waits for the first. A folder that is read-only keeps nothing."""
    with ExitStack() as stack:
        # Taking the lock would bring a deleted study's folder back.
        if path.parent.exists():
            with suppress(OSError):
                stack.enter_context(FileLock(path.with_suffix(".lock")))
        with suppress(SatpredError):
            return read_json(path, kind)
        record = compute()
        with suppress(SatpredError):
            write_json(path, record)
        return record
