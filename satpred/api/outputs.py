"""Writing a file where the user says, and never over something of theirs."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from satpred.api.recognition import looks_like_output
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.settings import home_folder
from satpred.study.files import (
    file_fingerprint,
    fingerprint,
    read_json,
    replacing,
    saving,
    write_json,
)
from satpred.study.leftovers import sweep
from satpred.study.store import refuse_inside_study

RECEIPTS = ".outputs"
"""In the data folder: for each path written to, the fingerprint of what was written."""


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
        _keep_receipt(path, (*replaced, file_fingerprint(partial)))


def _refuse_harm(path: Path, force: bool, new: Path | None = None) -> tuple[str, ...]:
    """Gives the fingerprint of the earlier output at `path`, if there is one."""
    refuse_inside_study(path)
    if not path.exists():
        return ()
    if not path.is_file():
        raise SatpredError(_("“{file}” is not a file; give another name.", file=str(path)))
    if force or not path.stat().st_size:
        return ()
    found, written = file_fingerprint(path), _receipt(path)
    if found in written or (not written and looks_like_output(path, new)):
        return (found,)
    if written:
        raise SatpredError(
            _(
                "“{file}” has changed since satpred wrote it; "
                "give another name, or add --force to replace it.",
                file=str(path),
            )
        )
    raise SatpredError(
        _(
            "“{file}” exists, and is not an output as satpred left it; "
            "give another name, or add --force to replace it.",
            file=str(path),
        )
    )


def _receipt_path(path: Path) -> Path:
    return home_folder() / RECEIPTS / fingerprint(bytes(path.parent.resolve() / path.name))


def _receipt(path: Path) -> tuple[str, ...]:
    with suppress(SatpredError):
        return read_json(_receipt_path(path), tuple[str, ...])
    return ()


def _keep_receipt(path: Path, fingerprints: tuple[str, ...]) -> None:
    """It covers the earlier output too, which a crash at the last moment would leave in place."""
    receipt = _receipt_path(path)
    with suppress(OSError, SatpredError):
        receipt.unlink(missing_ok=True)
        home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        receipt.parent.mkdir(exist_ok=True)
        write_json(receipt, fingerprints)
