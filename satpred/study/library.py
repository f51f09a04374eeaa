"""The studies in the user's data folder."""

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from satpred.data.edits import with_target
from satpred.data.proposal import guess_target, propose_recipe
from satpred.data.reading.files import read_table
from satpred.data.samples.catalogue import SAMPLES
from satpred.data.table import Table, table_from_frame
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.settings import home_folder
from satpred.study.files import saving
from satpred.study.leftovers import PARTIAL, discard, scratch, sweep
from satpred.study.record import MANIFEST, Study
from satpred.study.store import create_study, is_study
from satpred.study.training import sole_trainer


def study_folders() -> list[Path]:
    """The latest changed first."""
    changed = {}
    for folder in home_folder().glob("*"):
        # It is no study, or someone has just deleted it.
        with suppress(OSError):
            changed[folder] = (folder / MANIFEST).stat().st_mtime
    folders = (folder for folder in changed if not folder.name.startswith(PARTIAL))
    return sorted(folders, key=changed.__getitem__, reverse=True)


def sweep_library() -> None:
    sweep(home_folder())
    for folder in study_folders():
        sweep(folder, deep=True)


def find_folder(key: str) -> Path | None:
    """By the folder's name, which may come from a link and so is only ever compared."""
    return next((folder for folder in study_folders() if folder.name == key), None)


def new_folder() -> Path:
    with saving(home_folder()):
        home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return home_folder() / uuid.uuid4().hex[:10]


def study_from_table(table: Table, name: str, target: str | None = None, **facts: Any) -> Study:
    recipe = propose_recipe(table, target)
    if target is None and (guess := guess_target(recipe)):
        recipe = with_target(table, recipe, guess)
    return create_study(new_folder(), table, recipe, name=name, **facts)


def safe_stem(name: str) -> str:
    """For a file's name: only letters and digits reach a path."""
    return re.sub(r"[^\w -]", "_", name)[:50].strip() or "table"


@contextmanager
def uploaded(name: str, content: bytes) -> Iterator[Path]:
    """An upload as a private temporary file, in the data folder so that leftovers are found."""
    given = PurePath(name)
    suffix = re.sub(r"[^a-z0-9]", "", given.suffix.lower())[:10] or "csv"
    with saving(home_folder()), scratch(new_folder().parent) as folder:
        path = folder / f"{safe_stem(given.stem)}.{suffix}"
        path.write_bytes(content)
        yield path


def study_from_upload(name: str, content: bytes) -> Study:
    with uploaded(name, content) as path:
        table = replace(read_table(path), name=name)
        return study_from_table(table, PurePath(name).stem, source=path)


def study_from_sample(key: str) -> Study:
    sample = SAMPLES[key]
    table = table_from_frame(sample.generate(), str(sample.title))
    return study_from_table(table, str(sample.title), sample.target, synthetic=True)


def delete_study(folder: Path) -> None:
    """Refused while another program is training it."""
    if not is_study(folder):
        return
    try:
        # Released at once: Windows cannot move a folder with an open file in it.
        with sole_trainer(folder):
            pass
        discard(folder)
    except OSError as error:
        raise SatpredError(
            _("The study could not be deleted; close the programs that use it, and try again.")
        ) from error
