"""`satpred compare` against LazyPredict, PyCaret and AutoGluon, in time and in test loss.

    python -m benchmarks.against_peers FOLDER [--tables FILE] [--splits 3] [--tools quick,...]

Every tool gets the same cleaned CSV of a random 70% of the rows, and predicts the other 30%.
"""

import argparse
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import train_test_split

import satpred
from benchmarks.processes import SATPRED, measure, print_reference
from satpred.data.cleaning import clean
from satpred.data.coding import build_dataset
from satpred.data.proposal import propose_recipe
from satpred.data.reading.files import read_table
from satpred.data.table import table_from_frame

HERE = Path(__file__).resolve().parent
PACKAGES = {
    "lazypredict": ["lazypredict"],
    "pycaret": ["pycaret>=3.3,<4", "six"],
    "autogluon": ["autogluon.tabular[lightgbm,catboost,xgboost]"],
}
PEERS_PYTHON = "3.11"
"""The last that PyCaret 3.3 runs on."""
EFFORTS = ("quick", "thorough")
BAGGED = "autogluon-bagged"
TOOLS = (*EFFORTS, *PACKAGES, BAGGED)


def peer_python(name: str) -> Path:
    """In an environment of its own, installed on first use, with bytecode compiled."""
    environment, uv = HERE / ".peers" / name, (sys.executable, "-m", "uv")
    if not environment.exists():
        measure(*uv, "venv", "-p", PEERS_PYTHON, environment)
    measure(*uv, "pip", "install", "--compile-bytecode", "-p", environment, *PACKAGES[name])
    return environment / "bin" / "python"


def cleaned_table(
    file: Path, target: str, mean_of=(), features="", copies=True
) -> tuple[pd.DataFrame, str]:
    """Features without IDs, and the target as `y`: a score, or 0 and 1."""
    table = read_table(file)
    if not copies:
        table = table_from_frame(table.cells.drop_duplicates(), "")
    if mean_of:
        score = table.cells[mean_of].astype(float).mean(axis=1)
        table = table_from_frame(table.cells.filter(regex=features).assign(**{target: score}), "")
    recipe = propose_recipe(table, target)
    dataset = build_dataset(table, recipe)
    if len(dataset.outcome.classes) > 2:
        raise SystemExit(f"{file.name}: the benchmark takes scores and yes/no targets")
    frame = clean(table, recipe).frame[[column.name for column in recipe.features]]
    answered = frame.copy().assign(y=dataset.truth).dropna(subset="y")
    return answered.convert_dtypes(), dataset.outcome.task.value


def run_tool(tool: str, pythons: dict[str, Path], task: str, folder: Path) -> tuple[float, float]:
    """Seconds to train, and the loss on the test rows."""
    train, test, out = folder / "train.csv", folder / "test.csv", folder / f"{tool}.csv"
    if tool in EFFORTS:
        event = ["--event", "1"] if task == "binary" else []
        options = ["--target", "y", "--task", task, *event, "--effort", tool]
        seconds = measure(*SATPRED, "compare", train, *options, "--out", folder / tool).seconds
        predicted = satpred.predict(folder / tool, test)["probability" if event else "prediction"]
    else:
        peer = tool.split("-")[0]
        script, flags = HERE / "peers" / f"run_{peer}.py", ["--bagged"] * (tool == BAGGED)
        seconds = measure(
            pythons[peer], script, train, test, "y", task, out, *flags, folder=folder
        ).seconds
        if not out.exists():
            return seconds, np.nan
        predicted = pd.read_csv(out)["prediction"]
    loss = log_loss if task == "binary" else root_mean_squared_error
    return seconds, loss(pd.read_csv(test)["y"], predicted)


def geometric_mean(values):
    return np.exp(np.log(values).mean())


def summarise(runs: pd.DataFrame) -> None:
    means = runs.groupby(["table", "tool"], sort=False)[["seconds", "loss"]].agg(geometric_mean)
    seconds, losses = means["seconds"].unstack(sort=False), means["loss"].unstack(sort=False)
    print(f"\nSeconds\n{seconds.round(1).to_string()}\n\nTest loss\n{losses.round(4).to_string()}")
    if not {*EFFORTS, BAGGED} < set(seconds):
        return
    speed = seconds.filter(list(PACKAGES)).min(axis=1) / seconds["quick"]
    overall = losses.dropna(axis=1).apply(geometric_mean)
    best = overall.drop(list(EFFORTS)).idxmin()
    print(f"\nquick: {geometric_mean(speed):.2f} times the fastest peer (least {speed.min():.2f})")
    for effort in EFFORTS:
        print(f"{effort}: test loss {overall[effort] / overall[best] - 1:+.2%} against {best}")
    print(
        f"thorough: {geometric_mean(seconds['thorough'] / seconds[BAGGED]):.2f} of {BAGGED}'s time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", type=Path, help="a list like benchmarks/tables.toml")
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--tools", default=",".join(TOOLS))
    options = parser.parse_args()
    tools, own = options.tools.split(","), options.folder / "tables.toml"
    listed = options.tables or (own if own.exists() else HERE / "tables.toml")
    tables = tomllib.loads(listed.read_text(encoding="utf-8"))
    pythons = {peer: peer_python(peer) for peer in PACKAGES if peer in options.tools}
    frames = {
        name: cleaned_table(options.folder / given.pop("file", name), **given)
        for name, given in tables.items()
    }
    runs = []
    for split in range(options.splits):
        print_reference()
        for name, (frame, task) in frames.items():
            classes = frame["y"] if task == "binary" else None
            parts = train_test_split(frame, test_size=0.3, random_state=split, stratify=classes)
            with tempfile.TemporaryDirectory() as folder:
                for part, file in zip(parts, ("train.csv", "test.csv"), strict=True):
                    part.to_csv(Path(folder, file), index=False)
                for tool in tools:
                    seconds, loss = run_tool(tool, pythons, task, Path(folder))
                    runs.append({"table": name, "tool": tool, "seconds": seconds, "loss": loss})
                    print(f"{name}, split {split}, {tool}: {seconds:.1f} s, {loss:.4f}", flush=True)
    summarise(pd.DataFrame(runs))


if __name__ == "__main__":
    main()
