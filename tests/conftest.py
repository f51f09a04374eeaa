import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public survey and customer files, which is no part of the project."""
    folder = os.environ.get("SATPRED_TEST_DATA")
    if not folder:
        pytest.skip("SATPRED_TEST_DATA does not name a folder of real files")
    return Path(folder)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own studies."""
    monkeypatch.setenv("SATPRED_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def lose_openmp(tmp_path, monkeypatch):
    """After the call, LightGBM fails to load in new processes, as it does on a new Mac."""

    def lose():
        (folder := tmp_path / "no-openmp").mkdir()
        (folder / "lightgbm.py").write_text("import ctypes; ctypes.CDLL('an-absent-libomp')")
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    return lose
