"""`satpred inspect` against a bare `pandas.read_csv` process, on a synthetic CSV file.

    python -m benchmarks.reading [--rows 1000000] [--repeats 3]

Both are timed as whole processes, in turn, after one run of each to warm the file cache.
The aim is a ratio of 3 or less.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.processes import SATPRED, measure

TARGET = "Churn"


def synthetic_table(rows: int) -> pd.DataFrame:
    """25 columns of a billing extract: an ID, dates, amounts, counts, ratings and categories."""
    random = np.random.default_rng(0)
    cells = {"Customer ID": "C" + pd.Series(random.permutation(rows)).astype("str").str.zfill(8)}
    cells["Joined"] = np.datetime64("2015-01-01") + random.integers(0, 3650, rows).astype("m8[D]")
    for place, name in enumerate(("Fee", "Usage", "Balance", "Speed", "Latency", "Spend")):
        amounts = random.lognormal(3 + place, 0.8, rows).round(2)
        cells[name] = np.where(random.random(rows) < 0.02, np.nan, amounts)
    for name in ("Signal", "Noise"):
        cells[name] = random.normal(size=rows).round(6)
    for place, name in enumerate(("Faults", "Calls", "Tenure months", "Late payments")):
        cells[name] = random.poisson(1 + 8 * place, rows)
    for item in range(1, 6):
        cells[f"Rating {item}"] = random.integers(1, 6, rows)
    for name, answers in (
        ("Plan", ["Home", "Family", "Business"]),
        ("Payment", ["Cash", "Card", "Bank transfer", "E-wallet"]),
        ("Paperless", ["Yes", "No"]),
        ("Support", ["Very poor", "Poor", "Fair", "Good", "Very good"]),
        ("Town", [f"Thị trấn {number}" for number in range(300)]),
    ):
        cells[name] = random.choice(answers, rows)
    risk = cells["Signal"] + 0.4 * cells["Faults"] + random.logistic(size=rows)
    return pd.DataFrame(cells | {TARGET: np.where(risk > 2, "Yes", "No")})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "synthetic.csv"
        synthetic_table(options.rows).to_csv(file, index=False)
        inspect = [*SATPRED, "inspect", str(file), "--json"]
        commands = {
            "pandas.read_csv": [
                sys.executable,
                "-c",
                f"import pandas; pandas.read_csv({str(file)!r})",
            ],
            "satpred inspect": inspect,
            "satpred inspect --target": [*inspect, "--target", TARGET],
        }
        runs = [
            [measure(*command).seconds for command in commands.values()]
            for _run in range(1 + options.repeats)
        ]
        print(f"{options.rows:,} rows x 25 columns, {file.stat().st_size / 1e6:.0f} MB")
    medians = [statistics.median(times) for times in zip(*runs[1:], strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name}: {median:.2f} s, {median / medians[0]:.2f} times pandas")


if __name__ == "__main__":
    main()
