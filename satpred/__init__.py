"""What drives satisfaction, who is about to leave, and what to change: from one table.

The public names are imported on first use, so that the command line starts at once.
"""

import pkgutil
from typing import Any

_PUBLIC = {
    "SatpredError": "errors",
    "inspect": "api.inspection",
    "compare": "api.comparison",
    "load": "api.comparison",
    "drivers": "api.explanations",
    "what_if": "api.explanations",
    "contacts": "api.explanations",
    "predict": "api.prediction",
    "predict_file": "api.prediction",
    "correlations": "api.associations",
    "survey": "api.questionnaires",
    "report": "api.reports",
    "export_study": "api.archives",
    "import_study": "api.archives",
    "allow_refresh": "api.archives",
    "sample": "api.samples",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'satpred' has no attribute {name!r}")
    return pkgutil.resolve_name(f"satpred.{_PUBLIC[name]}:{name}")
