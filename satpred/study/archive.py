"""A study as one zip file. It carries data and scores, and nothing that is ever run."""

import errno
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec

from satpred.comparison.records import Status
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.study.files import reading, replacing, write_json
from satpred.study.insights.what_if import KEPT, kept_drafts
from satpred.study.rebuilding import rebuild_damaged
from satpred.study.record import MANIFEST, RUN, Study, version_paths
from satpred.study.runs import (
    CASES,
    FIELD_COST,
    MATRIX,
    read_field_cost,
    read_records,
    read_run,
    run_choices,
    run_folder,
)
from satpred.study.store import Stamp, drafting, open_study, tidy_name
from satpred.study.vetting import require, vet_study

SUFFIX = ".satpred"
MOST_UNPACKED_BYTES = 8 * 1024**3
MOST_JSON_BYTES = 64 * 1024**2
MOST_MEMBERS = 1_000
_NAME = re.compile(
    r"study\.json|(?:tables|recipes|sources)/[0-9a-f]{16}(?:\.[a-z0-9]{1,10})?"
    r"|runs/[0-9a-f]{16}/[a-z0-9_]{1,40}\.(?:json|parquet|npy)"
)
# Other methods unpack without bound, whatever size a member declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def _members(study: Study) -> dict[str, Path]:
    """All that travels, beside the manifest. Fitted models and explanations are made again."""
    folder, versions, paths = run_folder(study), [study.manifest.version], []
    if folder is not None:
        run = read_run(folder)
        versions.append(run.version)
        paths += [folder / name for name in (RUN, CASES, MATRIX)]
        paths += [folder / FIELD_COST] if read_field_cost(folder) else []
        paths += [folder / KEPT] if kept_drafts(folder) else []
        for key, record in read_records(folder, run.settings.keys).items():
            endings = (".json", ".parquet") if record.status is Status.OK else (".json",)
            paths += [folder / (key + ending) for ending in endings]
    for version in (*versions, *study.manifest.history):
        paths += version_paths(study.folder, version)
    return {path.relative_to(study.folder).as_posix(): path for path in paths}


def _check_size(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise SatpredError(
            _(
                "A study in one file may hold up to {limit} GB; copy its folder instead.",
                limit=MOST_UNPACKED_BYTES // 1024**3,
            )
        )


def write_archive(study: Study, file: Path | BinaryIO) -> None:
    # An earlier table may hold what was taken out before sharing, such as names.
    manifest = study.manifest
    history = tuple(step for step in manifest.history if step.table == manifest.version.table)
    study = replace(study, manifest=replace(manifest, history=history))
    if folder := run_folder(study):
        rebuild_damaged(folder)
    members, size = _members(study), 0
    for path in members.values():
        with reading(path):
            size += path.stat().st_size
    _check_size(size)
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(study.manifest))
        for name, path in members.items():
            archive.write(path, name, zipfile.ZIP_STORED if path.suffix == ".parquet" else None)


@contextmanager
def _distrusting(name: str) -> Iterator[None]:
    """However a stranger's file trips a reader, the user gets one sentence."""
    try:
        yield
    except Exception as error:
        raise SatpredError(
            _(
                "“{file}” is damaged or is not a study that satpred exported; export it again.",
                file=name,
            )
        ) from error


def _listing(archive: zipfile.ZipFile, name: str) -> list[zipfile.ZipInfo]:
    """The format comes first, since a newer satpred's members may well be unknown."""
    members = archive.infolist()
    with _distrusting(name):
        require(all(member.compress_type in _METHODS for member in members))
        with archive.open(MANIFEST) as manifest:
            stamp = msgspec.json.decode(manifest.read(MOST_JSON_BYTES), type=Stamp)
    stamp.check()
    _check_size(sum(member.file_size for member in members))
    with _distrusting(name):
        require(len(members) == len(set(archive.namelist())) <= MOST_MEMBERS)
        for member in members:
            require(_NAME.fullmatch(member.filename))
            require(member.file_size <= MOST_JSON_BYTES or not member.filename.endswith(".json"))
    return members


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path, name: str) -> None:
    """Reading and writing are kept apart, so that a full disk is not blamed on the file."""
    with _distrusting(name):
        packed = archive.open(member)
    path.parent.mkdir(parents=True, exist_ok=True)
    with packed, replacing(path) as partial, partial.open("wb") as unpacked:
        while True:
            with _distrusting(name):
                block = packed.read(1024**2)
            if not unpacked.write(block):
                return


def import_archive(file: Path | BinaryIO, folder: Path, name: str) -> Study:
    """`name` is the file's, for messages. Nothing appears in `folder` unless all of it is sound."""
    with _distrusting(name):
        archive = zipfile.ZipFile(file)
    with archive:
        members = _listing(archive, name)
        with drafting(folder) as draft:
            if sum(member.file_size for member in members) > shutil.disk_usage(draft).free:
                raise OSError(errno.ENOSPC, "The study would not fit")
            for member in members:
                _unpack(archive, member, draft / member.filename, name)
            with _distrusting(name):
                study = open_study(draft)
                require(set(archive.namelist()) == {MANIFEST, *_members(study)})
                vet_study(study)
            sent, run = study.manifest, run_folder(study)
            manifest = replace(
                sent,
                name=tidy_name(sent.name),
                revision=0,
                run_choices=run_choices(run) if run else None,
                database=None,
                imported_database=sent.database or sent.imported_database,
            )
            write_json(draft / MANIFEST, manifest)
    return open_study(folder)
