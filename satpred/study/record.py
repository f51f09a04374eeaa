"""The study: a folder, its manifest, and the table and recipe that the manifest names."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from satpred.comparison.settings import Settings
from satpred.data.cleaning import Cleaned, clean
from satpred.data.coding import build_dataset
from satpred.data.database.source import DatabaseSource
from satpred.data.recipe import Recipe
from satpred.data.schema import Dataset
from satpred.data.table import Table, load_table
from satpred.study.files import read_json, reading

FORMAT = 1
MANIFEST = "study.json"
RUN = "run.json"
TABLES_IN_MEMORY = 3

# Names from a manifest become paths, and a manifest can come from a stranger.
Fingerprint = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}\Z")]
SourceName = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}(\.[a-z0-9]+)?\Z")]


@dataclass(frozen=True)
class Version:
    """A table and a recipe, by their content. Their files never change."""

    table: Fingerprint
    recipe: Fingerprint
    source: SourceName | None = None
    """The uploaded file, kept so that another sheet or header row can be read."""
    synthetic: bool = False


@dataclass(frozen=True)
class RunChoices:
    """All that a run follows from."""

    version: Version
    settings: Settings


@dataclass(frozen=True)
class Manifest:
    name: str
    created: str
    version: Version
    format: int = FORMAT
    revision: int = 0
    history: tuple[Version, ...] = ()
    """Earlier versions, the latest last."""
    database: DatabaseSource | None = None
    imported_database: DatabaseSource | None = None
    """Written by whoever sent the study. It is never read from until the user allows it."""
    run: Fingerprint | None = None
    run_choices: RunChoices | None = None
    """Kept here too, so that the run's own files can all be made again."""
    metric: str | None = None
    """The user's choice; None ranks by log loss or MSE."""
    model: str | None = None
    """The user's choice; None uses the best."""
    changeable: tuple[str, ...] | None = None
    """Fields that the organisation can change; None until the user confirms them."""

    @property
    def synthetic(self) -> bool:
        return self.version.synthetic


def table_path(folder: Path, version: Version) -> Path:
    return folder / "tables" / f"{version.table}.parquet"


def recipe_path(folder: Path, version: Version) -> Path:
    return folder / "recipes" / f"{version.recipe}.json"


def version_paths(folder: Path, version: Version) -> list[Path]:
    source = [] if version.source is None else [folder / "sources" / version.source]
    return [table_path(folder, version), recipe_path(folder, version), *source]


@lru_cache(TABLES_IN_MEMORY)
def _load_table(path: Path) -> Table:
    with reading(path):
        return load_table(path)


@lru_cache(32)
def _load_recipe(path: Path) -> Recipe:
    return read_json(path, Recipe)


@dataclass(frozen=True)
class Data:
    """One version of a study's data. It is hashable, so what follows from it can be cached."""

    folder: Path
    version: Version

    @property
    def table(self) -> Table:
        return _load_table(table_path(self.folder, self.version))

    @property
    def recipe(self) -> Recipe:
        return _load_recipe(recipe_path(self.folder, self.version))

    @property
    def cleaned(self) -> Cleaned:
        return _cleaned(self)

    @property
    def dataset(self) -> Dataset:
        return _dataset(self)


@lru_cache(TABLES_IN_MEMORY)
def _cleaned(data: Data) -> Cleaned:
    return clean(data.table, data.recipe)


@lru_cache(TABLES_IN_MEMORY)
def _dataset(data: Data) -> Dataset:
    return build_dataset(data.table, data.recipe)


@dataclass(frozen=True)
class Study:
    folder: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def data(self) -> Data:
        return Data(self.folder, self.manifest.version)

    @property
    def source(self) -> Path | None:
        name = self.manifest.version.source
        return None if name is None else self.folder / "sources" / name
