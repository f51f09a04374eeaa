"""`satpred compare` as a program of its own, where fits run in processes."""

import json
import signal
import subprocess
import sys
from textwrap import dedent

import pandas as pd
import psutil
import pytest

import satpred
from tests.studies import eventually, fitting_process, is_gone

STOPPED = "Stopped. The same command goes on from the finished models.\n"
LONG = ["--models", "linear,random_forest", "--set", "random_forest.trees=1000", "--folds", "2"]


@pytest.fixture
def table(tmp_path):
    satpred.sample("fibre", rows=400).to_csv(tmp_path / "fibre.csv", index=False)
    return tmp_path / "fibre.csv"


def command(table, *options):
    out = table.with_name("study")
    return [
        sys.executable,
        "-m",
        "satpred",
        "compare",
        table,
        "--target=Churn",
        "--out",
        out,
        *options,
    ]


def begin(table):
    """Once the forest is being fitted."""
    process = subprocess.Popen(command(table, *LONG), stderr=subprocess.PIPE, text=True)
    assert [process.stderr.readline().split(":")[0] for _line in range(2)] == ["baseline", "linear"]
    return process


@pytest.mark.parametrize("method", ["forkserver", "spawn"])
def test_processes_predict_exactly_as_threads_do(table, tmp_path, method):
    program = (
        "import sys, satpred; from satpred.comparison.pool import fitting_processes\n"
        "with fitting_processes(sys.argv[1]): satpred.compare(sys.argv[2], 'Churn', sys.argv[3])\n"
        "print('sklearn' in sys.modules)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program, method, table, tmp_path / "study"],
        capture_output=True,
        text=True,
    )
    assert (ran.stdout, ran.stderr) == ("False\n", "")
    pd.testing.assert_frame_equal(
        satpred.load(tmp_path / "study").predictions,
        satpred.compare(table, "Churn").predictions,
        check_exact=True,
    )


def test_a_file_in_the_working_folder_is_not_taken_for_a_library(table, tmp_path):
    (tmp_path / "lightgbm.py").write_text("raise ImportError('a stray script')")
    python, *words = command(table, "--models", "lightgbm", "--json")
    printed = subprocess.run([python, "-P", *words], cwd=tmp_path, capture_output=True).stdout
    assert [model["status"] for model in json.loads(printed)["models"]] == ["ok", "ok"]


def test_a_lost_process_is_named_and_the_next_run_goes_on(table):
    with begin(table) as process:
        fitting_process(process.pid).kill()
        assert process.stderr.read().startswith("A training process ended early")
    assert process.returncode == 2
    again = subprocess.run(command(table, *LONG), capture_output=True, text=True)
    assert [line.split(":")[0] for line in again.stderr.splitlines()] == ["random_forest"]


def run_program(program, folder):
    (folder / "program.py").write_text(dedent(program))
    ran = subprocess.run(
        [sys.executable, "program.py"], cwd=folder, capture_output=True, text=True, timeout=60
    )
    return ran.stdout.split()


def test_a_process_lost_halfway_through_its_result_breaks_the_pool_and_hangs_nothing(tmp_path):
    program = """
        import os, struct
        from multiprocessing.connection import Connection
        from satpred.comparison import pool

        def send_half(connection, message):
            os.write(connection.fileno(), struct.pack("!i", len(message)) + message[:10])
            os._exit(1)

        def task():
            Connection._send_bytes = send_half

        if __name__ == "__main__":
            with pool.fitting_processes():
                print(type(pool.running().submit(task).exception()).__name__)
    """
    assert run_program(program, tmp_path) == ["BrokenProcessPool"]


@pytest.mark.parametrize("method", ["forkserver", "spawn"])
def test_only_the_fitting_processes_are_held_to_one_thread(tmp_path, monkeypatch, method):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    program = f"""
        import os
        from satpred.comparison import pool

        if __name__ == "__main__":
            with pool.fitting_processes("{method}"):
                print(pool.running().submit(os.getenv, "OMP_NUM_THREADS").result())
                print(os.getenv("OMP_NUM_THREADS"), os.getenv("PYTHONSAFEPATH"))
    """
    assert run_program(program, tmp_path) == ["1", "3", "None"]


@pytest.mark.parametrize(
    ("sent", "status", "said"), [(signal.SIGINT, 130, STOPPED), (signal.SIGKILL, -9, "")]
)
def test_however_the_command_ends_it_leaves_no_process_and_no_noise(table, sent, status, said):
    with begin(table) as process:
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(sent)
        assert process.stderr.read() == said
    assert process.returncode == status and len(family) >= 3
    eventually(lambda: all(map(is_gone, family)))


def test_a_reader_that_stops_early_causes_no_traceback(table):
    words = [sys.executable, "-m", "satpred", "inspect", table]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141
