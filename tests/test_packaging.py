"""The wheel holds all that the dashboard needs, and the pins cover what is declared."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_finds_its_own_dashboard_from_an_empty_folder(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    ask = "from satpred.server.launcher import app_script; print(app_script())"
    script = Path(
        subprocess.check_output(
            [sys.executable, "-c", ask], cwd=tmp_path / "site", text=True
        ).strip()
    )
    assert script == tmp_path / "site/satpred/_app/app.py"
    for needed in ("pages/*.py", "assets/*", ".streamlit/config.toml"):
        assert {one.name for one in script.parent.glob(needed)} == {
            one.name for one in ROOT.glob(needed)
        }
    assert (tmp_path / "site/satpred/locale/vi.po").exists()


def test_every_dependency_is_pinned_within_its_declared_range():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    pinned = {pin.name: next(iter(pin.specifier)).version for pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for declared in map(Requirement, project["dependencies"]):
        assert pinned[declared.name] in declared.specifier
