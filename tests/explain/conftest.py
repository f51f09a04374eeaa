import numpy as np
import pandas as pd
import pytest

import satpred
from satpred.data.samples.catalogue import SAMPLES


@pytest.fixture(scope="session")
def study_of(tmp_path_factory):
    """Compare a frame with a few quick models, and give the results."""

    def compare(frame, target, models=("linear",), **options):
        folder = tmp_path_factory.mktemp("study")
        return satpred.compare(frame, target, folder, models=models, **options).results

    return compare


@pytest.fixture(scope="session")
def samples(study_of):
    def study(name, rows):
        sample = SAMPLES[name]
        return study_of(sample.generate(rows=rows), sample.target, ("linear", "lightgbm", "blend"))

    return {
        "irrigation": study("irrigation", None),
        "fibre": study("fibre", 6000),
        "employees": study("employees", None),
    }


@pytest.fixture(scope="session")
def clients():
    """Synthetic: long waits and high fees go with leaving, and each client has a phone."""
    random, rows = np.random.default_rng(0), 400
    wait, fee = random.integers(1, 40, rows), random.integers(20, 90, rows)
    odds = 0.16 * (wait - 20) + 0.04 * (fee - 55) - 0.8
    return pd.DataFrame(
        {
            "Client ID": [f"{number:05d}" for number in range(rows)],
            "Phone": [f"09{number:08d}" for number in random.choice(10**8, rows, replace=False)],
            "Branch": random.choice(["Hà Nội", "Huế", "=Coast"], rows),
            "Age": random.integers(18, 80, rows),
            "Waiting time": wait,
            "Fee": fee,
            "Churn": np.where(random.random(rows) < 1 / (1 + np.exp(-odds)), "Yes", "No"),
        }
    )


@pytest.fixture(scope="session")
def churn(study_of, clients):
    return study_of(clients, "Churn")
