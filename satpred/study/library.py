"""The studies in the user's data folder."""

import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from satpred.data.edits import with_target
from satpred.data.proposal import guess_target, propose_recipe
from satpred.data.reading.files import read_table
from satpred.data.samples.catalogue import SAMPLES
from satpred.data.table import Table, table_from_frame
from satpred.settings import home_folder
from satpred.study.files import PARTIAL, saving
from satpred.study.record import MANIFEST, Study
from satpred.study.store import create_study, is_study


def study_folders() -> list[Path]:
    """The latest changed first."""
    found = (path for path in home_folder().glob("*") if not path.name.startswith(PARTIAL))
    folders = [folder for folder in found if is_study(folder)]
    return sorted(folders, key=lambda folder: -(folder / MANIFEST).stat().st_mtime)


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


@contextmanager
def uploaded(name: str, content: bytes) -> Iterator[Path]:
    """An upload as a private temporary file. Only letters and digits of its name reach the path."""
    given = PurePath(name)
    stem, suffix = (
        re.sub(r"[^\w -]", "_", given.stem)[:50],
        re.sub(r"[^a-z0-9]", "", given.suffix.lower()),
    )
    with tempfile.TemporaryDirectory(prefix="satpred-") as folder:
        path = Path(folder, f"{stem or 'table'}.{suffix[:10] or 'csv'}")
        with saving(path):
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
    """Renamed first, so that an interrupted deletion leaves no half of a study on the list."""
    doomed = folder.with_name(f"{PARTIAL}{uuid.uuid4().hex}")
    with saving(folder):
        folder.rename(doomed)
        shutil.rmtree(doomed)
