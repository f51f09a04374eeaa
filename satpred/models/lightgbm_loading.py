"""LightGBM's wheels leave out the OpenMP library that it needs, and a new Mac has none."""

import sys
from typing import Any

from satpred.errors import SatpredError
from satpred.i18n import Message, later

_REMEDIES = {
    "darwin": later(
        "LightGBM needs the OpenMP library, which did not load; "
        "install it with “brew install libomp”, and start satpred again."
    ),
    "win32": later(
        "LightGBM needs the OpenMP library, which did not load; "
        "install the Microsoft Visual C++ Redistributable, and start satpred again."
    ),
    "linux": later(
        "LightGBM needs the OpenMP library, which did not load; "
        "install the package libgomp1 (or libgomp), and start satpred again."
    ),
}


class NoOpenMPError(SatpredError):
    """Its sentence is worded when read, as it may come from another process."""

    @property
    def remedy(self) -> Message:
        said: Message = self.args[0]
        return said


def load_lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise NoOpenMPError(_REMEDIES.get(sys.platform, _REMEDIES["linux"])) from error
    return lightgbm
