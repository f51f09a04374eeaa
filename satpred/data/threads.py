"""Working through a long table's columns side by side; Arrow and NumPy release Python's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

ROWS_WORTH_THREADS = 50_000
THREADS = 4


def each_column[Result](
    work: Callable[[str], Result], names: Iterable[str], rows: int
) -> list[Result]:
    if rows < ROWS_WORTH_THREADS:
        return list(map(work, names))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, names))
