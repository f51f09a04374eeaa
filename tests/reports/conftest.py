import pytest

from satpred.reports import drawing
from tests.reporting import awkward_study


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return awkward_study(tmp_path_factory.mktemp("reported") / "study")


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    """Real images are drawn in the browser tests."""
    monkeypatch.setattr(drawing.Chromium, "find_browser", lambda **_options: None)
