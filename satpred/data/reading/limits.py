"""How large a table may be. Each limit is checked before the memory is spent."""

from satpred.errors import SatpredError
from satpred.i18n import _

MAX_FILE_BYTES = 4 * 1024**3
MAX_UNPACKED_BYTES = 1024**3
MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000


def check_file_size(name: str, size: int) -> None:
    if size == 0:
        raise no_rows(name)
    if size > MAX_FILE_BYTES:
        raise SatpredError(
            _(
                "“{file}” is larger than the limit of {limit} GB; export fewer rows or columns.",
                file=name,
                limit=MAX_FILE_BYTES // 1024**3,
            )
        )


def check_unpacked_size(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise SatpredError(
            _(
                "“{file}” unpacks to more than the limit of {limit} GB; save its data as CSV.",
                file=name,
                limit=MAX_UNPACKED_BYTES // 1024**3,
            )
        )


def check_shape(name: str, rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise SatpredError(
            _(
                "“{file}” has more than the limit of {limit} columns; delete those you don't need.",
                file=name,
                limit=MAX_COLUMNS,
            )
        )
    if rows > MAX_ROWS:
        raise SatpredError(
            _(
                "“{file}” has more than the limit of {limit} rows; export a sample of them.",
                file=name,
                limit=MAX_ROWS,
            )
        )
    if rows * columns > most_cells:
        raise SatpredError(
            _(
                "“{file}” spans more than the limit of {limit} cells; keep fewer rows or columns.",
                file=name,
                limit=most_cells,
            )
        )


def no_rows(name: str) -> SatpredError:
    return SatpredError(
        _("“{file}” is empty of data; choose a file with a header and rows below it.", file=name)
    )


def damaged(name: str) -> SatpredError:
    return SatpredError(
        _(
            "“{file}” is damaged, cut off or not what its ending says; save or export it again.",
            file=name,
        )
    )
