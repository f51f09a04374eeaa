"""Unfinished files and folders. They hold people's data, so a killed program's are cleared."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PARTIAL = ".satpred-partial-"
FILE_PATIENCE = 300
"""Seconds without a write, after which nobody is still writing a file."""
FOLDER_PATIENCE = 5
"""Seconds that a new scratch folder has to take its lock."""
WRITER = "SATPRED_WRITER"
"""The variable by which a process is given a mark for its files. Its ID would not do: on Windows,
whoever starts Python in a virtual environment only learns the ID of a launcher."""
_IN_USE = "in-use.lock"
_PAUSES = (0.01, 0.05, 0.2, 0.5)


def patiently(change: Callable[[], object]) -> None:
    """Windows refuses to change a file while a program, or a virus scanner, has it open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()


def partial_name(prefix: str = PARTIAL) -> str:
    return f"{prefix}{os.environ.get(WRITER, '')}-{uuid.uuid4().hex[:12]}"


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


def sweep(folder: Path, *, deep: bool = False, prefix: str = PARTIAL) -> None:
    """Remove what no living program is working on."""
    # A lock that is held raises an OSError too, and so does whatever vanishes meanwhile.
    with suppress(OSError):
        for path in list((folder.rglob if deep else folder.glob)(f"{prefix}*")):
            with suppress(OSError):
                _remove_if_abandoned(path)


def sweep_after(folder: Path, mark: str) -> None:
    """Remove the files that the process with this mark, now ended, was writing."""
    with suppress(OSError):
        for path in list(folder.rglob(f"{PARTIAL}{mark}-*")):
            with suppress(OSError):
                patiently(path.unlink)
