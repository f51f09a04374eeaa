"""What each peer's script is given, and how it hands its predictions back."""

import argparse
import os
import time

import pandas as pd


def arguments():
    parser = argparse.ArgumentParser()
    for name in ("train", "test", "target", "task", "out"):
        parser.add_argument(name)
    parser.add_argument("--bagged", action="store_true")
    return parser.parse_args()


def trained():
    """Ends the timed part: reading the test rows and predicting them is timed for no tool."""
    print(f"trained_at={time.time()}", flush=True)


def save(predictions, path):
    """A score, or the probability of class 1."""
    pd.DataFrame({"prediction": list(predictions)}).to_csv(path, index=False)


CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
