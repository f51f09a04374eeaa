"""Timing whole processes."""

import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

SATPRED = (sys.executable, "-m", "satpred")
# A fixed piece of interpreter and matrix work, to tell a slow day from a slow program.
REFERENCE = (
    "import numpy; sum(n * n for n in range(10**7)); "
    "a = numpy.ones((1500, 1500)); [a @ a for _ in range(5)]"
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def measure(*command, folder=None) -> Cost:
    """From start to exit, or to the moment that the process prints as `trained_at`."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started = time.time()
    with subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=folder,
        env=environment,
    ) as process:
        output = process.stdout.read()
        _pid, status, usage = os.wait4(process.pid, 0)
    ended = time.time()
    if status:
        raise RuntimeError(f"{command} failed:\n{output[-2000:]}")
    if stamp := re.search(r"trained_at=([\d.]+)", output):
        ended = float(stamp[1])
    return Cost(ended - started, usage.ru_maxrss / 1024, output)


def median_seconds(*command, repeats: int = 3) -> float:
    return statistics.median(measure(*command).seconds for _repeat in range(repeats))


def print_reference() -> None:
    print(f"Reference task: {median_seconds(sys.executable, '-c', REFERENCE):.2f} s", flush=True)
