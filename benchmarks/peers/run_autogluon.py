"""AutoGluon with LightGBM, CatBoost and XGBoost and no neural networks; bagged on five folds."""

import common
import pandas as pd
from autogluon.tabular import TabularPredictor

given = common.arguments()
is_score = given.task == "regression"
predictor = TabularPredictor(
    given.target, given.task, "root_mean_squared_error" if is_score else "log_loss", verbosity=0
)
predictor.fit(
    pd.read_csv(given.train),
    excluded_model_types=["NN_TORCH", "FASTAI"],
    num_bag_folds=5 if given.bagged else 0,
    num_cpus=common.CORES,
)
common.trained()
test = pd.read_csv(given.test)
common.save(predictor.predict(test) if is_score else predictor.predict_proba(test)[1], given.out)
