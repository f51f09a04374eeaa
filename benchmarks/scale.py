"""The commands and the API on small and large synthetic tables, in time and memory.

python -m benchmarks.scale [--rows 1000000] [--scored 10000000] [--keep FOLDER]
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import satpred
from benchmarks.processes import SATPRED, measure, median_seconds, print_reference
from benchmarks.reading import TARGET, synthetic_table

SMALL = 7000


def make_study(folder: Path, rows: int) -> Path:
    file, study = folder / f"{rows}.csv", folder / f"study-{rows}"
    synthetic_table(rows).to_csv(file, index=False)
    cost = measure(*SATPRED, "compare", file, "--target", TARGET, "--out", study, memory=True)
    print(
        f"compare, {rows:,} rows x 25: {cost.seconds:.1f} s, {cost.megabytes:,.0f} MB", flush=True
    )
    cost = measure(*SATPRED, "drivers", study, memory=True)
    print(f"  then drivers: {cost.seconds:.1f} s, {cost.megabytes:,.0f} MB", flush=True)
    return study


def time_what_if(study: Path) -> None:
    record, seconds = satpred.contacts(study, 1)["Customer ID"].iloc[0], []
    for faults in range(4):
        started = time.perf_counter()
        satpred.what_if(study, record, {"Faults": faults})
        seconds.append(time.perf_counter() - started)
    print(f"  a what-if with its reasons through the API: {max(seconds[1:]):.2f} s", flush=True)


def time_predict(study: Path, file: Path, rows: int, copies: int) -> None:
    repeated = file.with_name("to-score.csv")
    with repeated.open("wb") as whole:
        for copy in range(copies):
            with file.open("rb") as part:
                if copy:
                    part.readline()
                shutil.copyfileobj(part, whole)
    scored = file.with_name("scored.csv")
    cost = measure(*SATPRED, "predict", study, repeated, "--out", scored, memory=True)
    total = rows * copies
    print(
        f"predict, {total:,} rows: {total / cost.seconds:,.0f} rows/s, {cost.megabytes:,.0f} MB",
        flush=True,
    )
    repeated.unlink()
    scored.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--scored", type=int, default=10_000_000)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the studies")
    options = parser.parse_args()
    print_reference()
    print(f"satpred --help: {median_seconds(*SATPRED, '--help'):.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for rows in (SMALL, options.rows // 10, options.rows):
            study = make_study(folder, rows)
            time_what_if(study)
        for copies in sorted({1, max(options.scored // options.rows, 1)}):
            time_predict(study, folder / f"{options.rows}.csv", options.rows, copies)


if __name__ == "__main__":
    main()
