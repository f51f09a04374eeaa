"""PyCaret: `compare_models` on five folds, choosing by the benchmark's own loss."""

import importlib
import os

import common
import pandas as pd
from sklearn.metrics import log_loss

# Its parallel folds each start LightGBM on every core. Threads that spin while they wait would
# make it several times slower than it need be.
os.environ["OMP_WAIT_POLICY"] = "passive"
given = common.arguments()
is_score = given.task == "regression"
caret = importlib.import_module("pycaret.regression" if is_score else "pycaret.classification")
caret.setup(pd.read_csv(given.train), target=given.target, fold=5, session_id=0, verbose=False)
if is_score:
    best = caret.compare_models(sort="RMSE", verbose=False)
else:
    caret.add_metric("loss", "Loss", log_loss, target="pred_proba", greater_is_better=False)
    # These two give no probabilities, and PyCaret would score that as a loss of 0.
    best = caret.compare_models(sort="Loss", exclude=["ridge", "svm"], verbose=False)
model = caret.finalize_model(best)
common.trained()
test = pd.read_csv(given.test).drop(columns=given.target)
common.save(model.predict(test) if is_score else model.predict_proba(test)[:, 1], given.out)
