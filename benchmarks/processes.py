"""Timing whole processes."""

import os
import re
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SATPRED = (sys.executable, "-m", "satpred")
# A fixed piece of interpreter and matrix work, to tell a slow day from a slow program.
REFERENCE = (
    "import numpy; sum(n * n for n in range(10**7)); "
    "a = numpy.ones((1500, 1500)); [a @ a for _ in range(5)]"
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None
    output: str


def status_megabytes(pid: int, entry: str) -> float:
    found = re.search(rf"{entry}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


def _watch_peaks(process: subprocess.Popen, peaks: dict[int, float]) -> None:
    """Of the process and its helpers. Shared pages count in each; the last 0.2 s is not seen."""
    while process.poll() is None:
        with suppress(psutil.Error, OSError):
            parent = psutil.Process(process.pid)
            for one in (parent, *parent.children(recursive=True)):
                peaks[one.pid] = max(peaks.get(one.pid, 0), status_megabytes(one.pid, "VmHWM"))
        time.sleep(0.2)


def measure(*command, folder=None, memory=False) -> Cost:
    """From start to exit, or to the moment that the process prints as `trained_at`."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started, peaks = time.time(), {}
    with subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=folder,
        env=environment,
    ) as process:
        if memory:
            threading.Thread(target=_watch_peaks, args=(process, peaks), daemon=True).start()
        output = process.stdout.read()
    ended = time.time()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{output[-2000:]}")
    if stamp := re.search(r"trained_at=([\d.]+)", output):
        ended = float(stamp[1])
    return Cost(ended - started, sum(peaks.values()) if memory else None, output)


def median_seconds(*command, repeats: int = 3) -> float:
    return statistics.median(measure(*command).seconds for _repeat in range(repeats))


def print_reference() -> None:
    print(f"Reference task: {median_seconds(sys.executable, '-c', REFERENCE):.2f} s", flush=True)
