"""A real Dask cluster of two worker processes on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import pytest
from distributed import Client

import satpred
from satpred.cli.main import main
from satpred.comparison import cluster as cluster_module
from satpred.data.samples import fibre

MODELS = ["linear", "lightgbm", "random_forest", "knn", "cart", "blend"]


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    address = free_address()
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    worker += ["--local-directory", str(tmp_path_factory.mktemp("dask"))]
    with ExitStack() as stack:
        processes = []
        for words in (["scheduler", "--host", address], worker, worker):
            command = [sys.executable, "-m", "dask", *words, *quiet]
            processes.append(
                stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            )
            stack.callback(processes[-1].kill)
        with Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes


@pytest.fixture(scope="module")
def subscribers(tmp_path_factory):
    table = satpred.sample("fibre", rows=800)
    return table, satpred.compare(table, "Churn", tmp_path_factory.mktemp("local"), models=MODELS)


def test_a_partitioned_table_scores_as_it_does_here(cluster, subscribers, tmp_path):
    table, study = subscribers
    table.to_parquet(tmp_path / "parts", partition_cols=[fibre.BRANCH])
    command = ["predict", os.fspath(study), str(tmp_path / "parts"), "--out"]
    assert main([*command, str(tmp_path / "there.parquet"), "--cluster", cluster[0]]) == 0
    there = pd.read_parquet(tmp_path / "there.parquet").set_index(fibre.SUBSCRIBER)
    here = satpred.predict(study, table).set_index(fibre.SUBSCRIBER)
    assert there["probability"].to_dict() == pytest.approx(here["probability"].to_dict(), abs=1e-9)
    assert there[fibre.BRANCH].to_dict() == here[fibre.BRANCH].to_dict()


def test_the_comparison_equals_the_local_one_though_a_worker_is_killed(cluster, subscribers):
    (address, (_scheduler, *workers)), (table, local) = cluster, subscribers

    def kill_a_worker(record):
        if record.key == "linear":
            workers[0].kill()

    there = satpred.compare(table, "Churn", models=MODELS, cluster=address, progress=kill_a_worker)
    assert workers[0].wait() == -signal.SIGKILL
    assert there.leaderboard["remarks"].to_dict() == local.leaderboard["remarks"].to_dict()
    pd.testing.assert_frame_equal(there.predictions, local.predictions, check_exact=True)


def test_a_lost_scheduler_is_named_and_blamed_on_no_model(cluster, subscribers, tmp_path, capfd):
    (address, (scheduler, *_workers)), (table, local) = cluster, subscribers
    with pytest.raises(satpred.SatpredError, match="was lost"):
        satpred.compare(
            table,
            "Churn",
            tmp_path / "study",
            models=MODELS,
            cluster=address,
            progress=lambda record: scheduler.kill(),
        )
    assert capfd.readouterr().err == ""
    stopped = satpred.load(tmp_path / "study")
    assert set(stopped.leaderboard["status"]) == {"ok"}
    assert (
        satpred.predict(stopped, table).attrs["caution"].startswith("The comparison is unfinished")
    )
    resumed = satpred.compare(table, "Churn", tmp_path / "study", models=MODELS)
    pd.testing.assert_frame_equal(resumed.predictions, local.predictions, check_exact=True)


def test_a_silent_address_gets_a_sentence_and_leaves_no_study(subscribers, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with pytest.raises(satpred.SatpredError, match="No Dask scheduler answers"):
        satpred.compare(subscribers[0], "Churn", tmp_path / "study", cluster=free_address())
    assert not (tmp_path / "study").exists()
