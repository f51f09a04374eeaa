"""Importing this makes a process ready for fit tasks, and for nothing else."""

import gc
import os
import sys

gc.disable()
# Whoever reads the command's output would otherwise wait for these processes too.
for _stream in (1, 2):
    os.dup2(os.open(os.devnull, os.O_WRONLY), _stream)

# scikit-learn and LightGBM load these if they can, for a third of their time. Fits get arrays.
_UNUSED = [name for name in ("pandas", "rich") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_UNUSED))  # type: ignore[arg-type]
try:
    import satpred.comparison.tasks  # noqa: F401
    from satpred.comparison.steadiness import ignore_budget_warnings, trust_inputs
    from satpred.models.fitting import load_learners

    load_learners()
finally:
    for _name in _UNUSED:
        del sys.modules[_name]

ignore_budget_warnings()
trust_inputs()
gc.freeze()
gc.enable()
