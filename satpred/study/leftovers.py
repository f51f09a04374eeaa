"""Unfinished files and folders. They hold people's data, so a killed program's are cleared."""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PARTIAL = ".satpred-partial-"
FILE_PATIENCE = 300
"""Seconds without a write, after which nobody is still writing a file."""
FOLDER_PATIENCE = 5
"""Seconds that a new scratch folder has to take its lock."""
_IN_USE = "in-use.lock"


def partial_name() -> str:
    return f"{PARTIAL}{os.getpid()}-{uuid.uuid4().hex[:8]}"


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A private folder, locked while it is in use and gone afterwards."""
    folder = parent / partial_name()
    folder.mkdir(mode=0o700, parents=True)
    try:
        with FileLock(folder / _IN_USE):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def discard(folder: Path) -> None:
    """Renamed first, so that an interruption leaves no half of it. It needs no free space."""
    shutil.rmtree(folder.rename(folder.with_name(partial_name())), ignore_errors=True)


def _remove_if_abandoned(path: Path) -> None:
    idle = time.time() - path.stat().st_mtime
    if not path.is_dir():
        if idle > FILE_PATIENCE:
            path.unlink()
    elif idle > FOLDER_PATIENCE:
        if (path / _IN_USE).exists():
            with FileLock(path / _IN_USE, timeout=0):
                pass
        shutil.rmtree(path)


def sweep(folder: Path, *, deep: bool = False) -> None:
    """Remove what no living program is working on."""
    # A lock that is held raises an OSError too, and so does whatever vanishes meanwhile.
    with suppress(OSError):
        for path in list((folder.rglob if deep else folder.glob)(f"{PARTIAL}*")):
            with suppress(OSError):
                _remove_if_abandoned(path)


def sweep_after(folder: Path, pid: int) -> None:
    """Remove the files that a process, now ended, was writing."""
    with suppress(OSError):
        for path in list(folder.rglob(f"{PARTIAL}{pid}-*")):
            path.unlink()
