"""LazyPredict: every model once on one split. It keeps no model, so it has no test loss."""

import common
import pandas as pd
from lazypredict.Supervised import LazyClassifier, LazyRegressor
from sklearn.model_selection import train_test_split

given = common.arguments()
table = pd.read_csv(given.train)
target = table.pop(given.target)
kind = LazyRegressor if given.task == "regression" else LazyClassifier
kind(verbose=0, ignore_warnings=True).fit(*train_test_split(table, target, random_state=0))
common.trained()
