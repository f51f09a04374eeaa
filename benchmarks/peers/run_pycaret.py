"""PyCaret: `compare_models` on five folds, choosing by the benchmark's own loss where it can."""

import importlib
import os

import common
import pandas as pd

# Its parallel folds each start LightGBM on every core. Threads that spin while they wait would
# make it several times slower than it need be.
os.environ["OMP_WAIT_POLICY"] = "passive"
given = common.arguments()
is_score = given.task == "regression"
caret = importlib.import_module("pycaret.regression" if is_score else "pycaret.classification")
caret.setup(pd.read_csv(given.train), target=given.target, fold=5, session_id=0, verbose=False)
best = caret.compare_models(sort="RMSE" if is_score else "AUC", verbose=False)
if not is_score and not hasattr(best, "predict_proba"):
    best = caret.calibrate_model(best, verbose=False)
model = caret.finalize_model(best)
common.trained()
test = pd.read_csv(given.test).drop(columns=given.target)
common.save(model.predict(test) if is_score else model.predict_proba(test)[:, 1], given.out)
