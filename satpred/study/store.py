"""Creating, opening and changing a study's folder."""

import datetime
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from satpred.data.recipe import Recipe
from satpred.data.table import Table, save_table
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.files import (
    PARTIAL,
    file_fingerprint,
    fingerprint,
    read_json,
    replacing,
    saving,
    write_json,
)
from satpred.study.record import FORMAT, MANIFEST, Manifest, Study, Version, recipe_path, table_path

LONGEST_NAME = 120


@dataclass(frozen=True)
class _Stamp:
    format: int


def is_study(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def open_study(folder: Path) -> Study:
    if not is_study(folder):
        raise SatpredError(
            _("“{name}” is not a study; give the folder that a comparison wrote.", name=str(folder))
        )
    if read_json(folder / MANIFEST, _Stamp).format > FORMAT:
        raise SatpredError(
            _("This study was saved by a newer satpred; upgrade satpred to open it.")
        )
    return Study(folder.resolve(), read_json(folder / MANIFEST, Manifest))


def _store_recipe(folder: Path, version: Version, recipe: Recipe) -> Version:
    version = replace(version, recipe=fingerprint(recipe))
    write_json(recipe_path(folder, version), recipe)
    return version


def _store_version(folder: Path, table: Table, recipe: Recipe, source: Path | None) -> Version:
    incoming = folder / "tables" / "incoming.parquet"
    with saving(folder), FileLock(folder / "edit.lock"):
        for part in ("tables", "recipes", "sources"):
            (folder / part).mkdir(exist_ok=True)
        with replacing(incoming) as partial:
            save_table(table, partial)
        version = Version(file_fingerprint(incoming), recipe="")
        incoming.replace(table_path(folder, version))
        if source is not None:
            version = replace(version, source=file_fingerprint(source) + source.suffix.lower())
            with replacing(folder / "sources" / str(version.source)) as partial:
                shutil.copyfile(source, partial)
    return _store_recipe(folder, version, recipe)


def create_study(
    folder: Path,
    table: Table,
    recipe: Recipe,
    *,
    name: str,
    source: Path | None = None,
    **facts: Any,
) -> Study:
    """`facts` are further fields of the manifest."""
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise SatpredError(
            _("“{name}” holds other files; choose a new or empty folder.", name=str(folder))
        )
    folder = folder.resolve()
    draft = folder.with_name(f"{PARTIAL}{folder.name}")
    created = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    with saving(folder):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700, parents=True)
        try:
            version = _store_version(draft, table, recipe, source)
            manifest = Manifest(name[:LONGEST_NAME], created, version, **facts)
            write_json(draft / MANIFEST, manifest)
            folder.mkdir(mode=0o700, exist_ok=True)
            # The manifest moves last: until it is there, the folder is no study.
            for part in sorted(draft.iterdir(), key=lambda part: part.name == MANIFEST):
                shutil.move(part, folder / part.name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return Study(folder, manifest)


def update(study: Study, **changes: Any) -> Study:
    """Change fields of the manifest, unless someone else has changed it since it was read."""
    with saving(study.folder), FileLock(study.folder / "edit.lock"):
        if open_study(study.folder).manifest.revision != study.manifest.revision:
            raise SatpredError(
                _(
                    "Someone else changed this study meanwhile, so your change was not saved; "
                    "check it as it is now, and try again."
                )
            )
        if replace(study.manifest, **changes) == study.manifest:
            return study
        manifest = replace(study.manifest, revision=study.manifest.revision + 1, **changes)
        write_json(study.folder / MANIFEST, manifest)
    return Study(study.folder, manifest)


def rename(study: Study, name: str) -> Study:
    if not name.strip():
        raise SatpredError(_("A study needs a name; type one."))
    return update(study, name=" ".join(name.split())[:LONGEST_NAME])


def _advance(study: Study, version: Version, **changes: Any) -> Study:
    manifest = study.manifest
    if version != manifest.version:
        changes |= {"version": version, "history": (*manifest.history, manifest.version)}
    return update(study, **changes)


def change_recipe(study: Study, recipe: Recipe) -> Study:
    return _advance(study, _store_recipe(study.folder, study.manifest.version, recipe))


def change_table(
    study: Study, table: Table, recipe: Recipe, source: Path | None = None, **facts: Any
) -> Study:
    return _advance(study, _store_version(study.folder, table, recipe, source), **facts)


def undo(study: Study) -> Study:
    """Go back one change of the recipe or the table."""
    history = study.manifest.history
    return update(study, version=history[-1], history=history[:-1]) if history else study
