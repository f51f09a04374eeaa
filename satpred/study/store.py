"""Creating, opening and changing a study's folder."""

import datetime
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from satpred.data.database.source import DatabaseSource
from satpred.data.recipe import Recipe
from satpred.data.table import Table, save_table
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.files import (
    file_fingerprint,
    fingerprint,
    move,
    read_json,
    replacing,
    saving,
    write_json,
)
from satpred.study.leftovers import PARTIAL, scratch, sweep
from satpred.study.record import (
    FORMAT,
    MANIFEST,
    RUN,
    Manifest,
    RunChoices,
    Study,
    Version,
    recipe_path,
    table_path,
    version_paths,
)

LONGEST_NAME = 120
UNDO_STEPS = 100
EDIT_LOCK = "edit.lock"
PARTS = ("tables", "recipes", "sources", "origins")


class StudyExistsError(SatpredError):
    pass


@dataclass(frozen=True)
class Stamp:
    """All that is read of a manifest until its format is known."""

    format: int

    def check(self) -> None:
        if self.format > FORMAT:
            raise SatpredError(
                _("This study was saved by a newer satpred; upgrade satpred to open it.")
            )


@dataclass(frozen=True)
class _Origin:
    """Where an earlier table came from. It is kept out of the manifest, which is exported, so that
    no import can bring a query that Undo would switch on."""

    database: DatabaseSource | None
    imported_database: DatabaseSource | None


def _origin_path(folder: Path, version: Version) -> Path:
    return folder / "origins" / f"{version.table}.json"


def is_study(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def refuse_inside_study(path: Path) -> None:
    """Whether the path lies in one, or leads into one by a link."""
    folders = (*(path.parent.resolve() / path.name).parents, *path.resolve().parents)
    # Someone's own study.json does not make a study of all that is beside it.
    if study := next(
        (one for one in folders if is_study(one) and (one / "recipes").is_dir()), None
    ):
        raise SatpredError(
            _(
                "“{file}” is inside the study “{study}”, where only satpred keeps its files; "
                "write it to another folder.",
                file=str(path),
                study=str(study),
            )
        )


def open_study(folder: Path) -> Study:
    if not is_study(folder):
        raise SatpredError(
            _("“{name}” is not a study; give the folder that a comparison wrote.", name=str(folder))
        )
    read_json(folder / MANIFEST, Stamp).check()
    return Study(folder.resolve(), read_json(folder / MANIFEST, Manifest))


def _store_recipe(folder: Path, version: Version, recipe: Recipe) -> Version:
    version = replace(version, recipe=fingerprint(recipe))
    write_json(recipe_path(folder, version), recipe)
    return version


def _store_version(folder: Path, table: Table, recipe: Recipe, source: Path | None) -> Version:
    for part in PARTS:
        # Git and some copying tools drop empty folders.
        (folder / part).mkdir(exist_ok=True)
    with scratch(folder) as aside:
        incoming = aside / "table.parquet"
        with replacing(incoming) as partial:
            save_table(table, partial)
        version = Version(file_fingerprint(incoming), recipe="")
        move(incoming, table_path(folder, version))
    if source is not None:
        version = replace(version, source=file_fingerprint(source) + source.suffix.lower())
        with replacing(folder / "sources" / str(version.source)) as partial:
            shutil.copyfile(source, partial)
    return _store_recipe(folder, version, recipe)


def _require_vacant(folder: Path) -> None:
    if not folder.exists():
        return
    if folder.is_dir():
        names = {path.name for path in folder.iterdir() if not path.name.startswith(PARTIAL)}
        if names <= {EDIT_LOCK}:
            return
        if MANIFEST in names:
            raise StudyExistsError(
                _("“{name}” holds a study already; choose a new or empty folder.", name=str(folder))
            )
    raise SatpredError(
        _("“{name}” holds other files; choose a new or empty folder.", name=str(folder))
    )


def _arrivals(folder: Path) -> AbstractContextManager[object]:
    """A study moves into an existing folder part by part, while others wait to look."""
    lock = folder / EDIT_LOCK
    return FileLock(lock) if lock.exists() else nullcontext()


def _move_in(draft: Path, folder: Path) -> None:
    if not folder.exists():
        try:
            move(draft, folder)
            return
        except OSError:
            if not folder.exists():
                raise
    with FileLock(folder / EDIT_LOCK):
        _require_vacant(folder)
        # The manifest moves last: until it is there, the folder is no study.
        for part in sorted(draft.iterdir(), key=lambda part: part.name == MANIFEST):
            move(part, folder / part.name)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to build a study in. It becomes `folder` if nothing is raised."""
    with saving(folder):
        refuse_inside_study(folder)
        with _arrivals(folder):
            _require_vacant(folder)
        # A folder that exists stays itself: it may be a mount point, or someone's shell is in it.
        parent = folder if folder.exists() else folder.parent
        sweep(parent)
        with scratch(parent) as aside:
            draft = aside / "study"
            draft.mkdir(mode=0o700)
            yield draft
            _move_in(draft, folder)


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME] or _("Untitled")


def create_study(
    folder: Path,
    table: Table,
    recipe: Recipe,
    *,
    name: str,
    source: Path | None = None,
    synthetic: bool = False,
    **facts: Any,
) -> Study:
    """`facts` are further fields of the manifest."""
    created = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    with drafting(folder) as draft:
        version = replace(_store_version(draft, table, recipe, source), synthetic=synthetic)
        manifest = Manifest(tidy_name(name), created, version, **facts)
        write_json(draft / MANIFEST, manifest)
    return Study(folder.resolve(), manifest)


@contextmanager
def sole_editor(folder: Path) -> Iterator[None]:
    # Taking the lock would bring a deleted study's folder back.
    if not is_study(folder):
        raise SatpredError(deleted_sentence())
    with saving(folder), FileLock(folder / EDIT_LOCK):
        yield


@contextmanager
def editing(study: Study) -> Iterator[None]:
    """Keep other editors out, unless one of them has changed the study since it was read."""
    with sole_editor(study.folder):
        if open_study(study.folder).manifest.revision != study.manifest.revision:
            raise SatpredError(
                _(
                    "Someone else changed this study meanwhile, so your change was not saved; "
                    "check it as it is now, and try again."
                )
            )
        yield


def deleted_sentence() -> str:
    return _("That study has been deleted or moved; open another from the Studies page.")


def commit(study: Study, **changes: Any) -> Study:
    """Write the next revision. Call it while `editing`."""
    manifest = replace(study.manifest, revision=study.manifest.revision + 1, **changes)
    write_json(study.folder / MANIFEST, manifest)
    return Study(study.folder, manifest)


def commit_if_changed(study: Study, **changes: Any) -> Study:
    same = replace(study.manifest, **changes) == study.manifest
    return study if same else commit(study, **changes)


def drop_unused(folder: Path) -> None:
    """While `editing`, remove the data that neither the study, its history nor a run names."""
    with suppress(SatpredError, OSError):
        manifest = open_study(folder).manifest
        runs = [read_json(path, RunChoices) for path in folder.glob(f"runs/*/{RUN}")]
        of_runs = [run.version for run in (*runs, manifest.run_choices) if run]
        versions = (manifest.version, *manifest.history, *of_runs)
        used = {path for version in versions for path in version_paths(folder, version)}
        used |= {_origin_path(folder, version) for version in manifest.history}
        for path in {path for part in PARTS for path in (folder / part).glob("*")} - used:
            path.unlink()
    sweep(folder, deep=True)


def update(study: Study, **changes: Any) -> Study:
    """Change fields of the manifest, unless someone else has changed it since it was read."""
    with editing(study):
        return commit_if_changed(study, **changes)


def rename(study: Study, name: str) -> Study:
    if not name.strip():
        raise SatpredError(_("A study needs a name; type one."))
    return update(study, name=tidy_name(name))


def _advance(study: Study, version: Version, **changes: Any) -> Study:
    manifest = study.manifest
    if version != manifest.version:
        history = (*manifest.history, manifest.version)[-UNDO_STEPS:]
        changes |= {"version": version, "history": history}
    return commit_if_changed(study, **changes)


def change_recipe(study: Study, recipe: Recipe) -> Study:
    with editing(study):
        return _advance(study, _store_recipe(study.folder, study.manifest.version, recipe))


def change_table(
    study: Study,
    table: Table,
    recipe: Recipe,
    source: Path | None = None,
    synthetic: bool = False,
    **facts: Any,
) -> Study:
    if "database" in facts:
        facts["imported_database"] = None
    with editing(study):
        try:
            version = _store_version(study.folder, table, recipe, source)
            before = study.manifest
            if version.table != before.version.table:
                origin = _Origin(before.database, before.imported_database)
                write_json(_origin_path(study.folder, before.version), origin)
            return _advance(study, replace(version, synthetic=synthetic), **facts)
        finally:
            drop_unused(study.folder)


def undo(study: Study) -> Study:
    """Go back one change of the recipe or the table."""
    if not (history := study.manifest.history):
        return study
    with editing(study):
        path = _origin_path(study.folder, history[-1])
        other_table = history[-1].table != study.manifest.version.table
        origin = vars(read_json(path, _Origin)) if other_table and path.exists() else {}
        study = commit(study, version=history[-1], history=history[:-1], **origin)
        drop_unused(study.folder)
    return study
