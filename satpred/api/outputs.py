"""Writing a file where the user says, and never over something of theirs."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from satpred.api.recognition import Layout, output_layout
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.settings import home_folder
from satpred.study.files import (
    file_fingerprint,
    fingerprint,
    replacing,
    saving,
)
from satpred.study.leftovers import sweep
from satpred.study.store import refuse_inside_study

RECEIPTS = ".outputs"
"""In the data folder: an empty file for each content, path and layout that has been written."""


@contextmanager
def writing_output(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` once it is complete."""
    with saving(path):
        _refuse_harm(path, force)
    # Only a later output to the same path clears this one's leftovers: a long one may lie idle.
    prefix = f".satpred-output-{fingerprint(bytes(Path(path.name)))}-"
    sweep(path.parent, prefix=prefix)
    with replacing(path, prefix) as partial:
        if path.exists():
            partial.touch()
            with suppress(OSError):
                partial.chmod(path.stat().st_mode | stat.S_IWUSR)
        yield partial
        # Someone may have saved a file there meanwhile.
        replaced = _refuse_harm(path, force, partial)
        layout = _of_layout(path, output_layout(partial))
        # For the earlier output too, which a crash at the last moment would leave in place.
        _keep(*replaced, _of_content(partial), _of_path(path), layout)


def _refuse_harm(path: Path, force: bool, new: Path | None = None) -> tuple[Path, ...]:
    """Gives the receipt for the earlier output at `path`, if there is one."""
    refuse_inside_study(path)
    if not path.exists():
        return ()
    if not path.is_file():
        raise SatpredError(_("“{file}” is not a file; give another name.", file=str(path)))
    if force or not path.stat().st_size:
        return ()
    if (receipt := _of_content(path)).exists():
        return (receipt,)
    if _of_path(path).exists():
        raise SatpredError(
            _(
                "“{file}” has changed since satpred wrote it; "
                "give another name, or add --force to replace it.",
                file=str(path),
            )
        )
    if _is_unreceipted_output(path, new):
        return (receipt,)
    raise SatpredError(
        _(
            "“{file}” exists, and is not an output as satpred left it; "
            "give another name, or add --force to replace it.",
            file=str(path),
        )
    )


def _is_unreceipted_output(path: Path, new: Path | None) -> bool:
    """As an earlier version or another computer leaves one."""
    layout = output_layout(path)
    # Other tools write a column “prediction” too.
    if layout is None or (new and layout != output_layout(new)):
        return False
    # Saved since such outputs got receipts, and without one, it is a copy that someone edited.
    first = _of_layout(path, layout)
    return not first.exists() or path.stat().st_mtime < first.stat().st_mtime


def _of_content(file: Path) -> Path:
    return _receipt(file_fingerprint(file))


def _of_path(path: Path) -> Path:
    return _receipt(bytes(path.parent.resolve() / path.name))


def _of_layout(path: Path, layout: Layout) -> Path:
    return _receipt(path.suffix.lower(), layout)


def _receipt(*facts: object) -> Path:
    return home_folder() / RECEIPTS / fingerprint(*facts)


def _keep(*receipts: Path) -> None:
    """One that is there keeps its date."""
    with suppress(OSError):
        home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (home_folder() / RECEIPTS).mkdir(exist_ok=True)
        for receipt in receipts:
            receipt.open("ab").close()
