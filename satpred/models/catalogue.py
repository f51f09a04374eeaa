"""Every model on offer. Adding one is a learner function and an entry here."""

import math
from dataclasses import dataclass

from satpred.data.schema import Outcome
from satpred.errors import SatpredError
from satpred.i18n import Message, _, later
from satpred.models.encoding import View

BASELINE, BLEND = "baseline", "blend"


@dataclass(frozen=True)
class Parameter:
    key: str
    name: Message
    lowest: float
    highest: float
    whole: bool = False

    def check(self, value: float) -> None:
        if not self.lowest <= value <= self.highest:
            raise SatpredError(
                _(
                    "The setting “{key}” must lie between {lowest} and {highest}.",
                    key=self.key,
                    lowest=self.lowest,
                    highest=self.highest,
                )
            )
        if self.whole and value != math.floor(value):
            raise SatpredError(_("The setting “{key}” must be a whole number.", key=self.key))


@dataclass(frozen=True)
class Model:
    key: str
    name: Message
    learner: str
    """`module:function` within `learners`, imported only when something is trained."""
    view: View = View.SCALED
    parameters: tuple[Parameter, ...] = ()
    most_rows: int = 100_000
    """The training budget at quick effort."""
    thorough_factor: int = 4
    """How many times as many rows thorough effort gets."""
    classifier_name: Message | None = None
    classes_only: bool = False
    in_quick: bool = True
    """Whether a quick comparison trains it unasked; a thorough one trains them all."""

    def title(self, outcome: Outcome) -> str:
        return str(self.name if outcome.is_score else self.classifier_name or self.name)


_PENALTY = Parameter("penalty", later("Penalty"), 0, 1e6)
_DEPTH = Parameter("depth", later("Depth"), 1, 30, whole=True)
_LEAF_ROWS = Parameter("leaf_rows", later("Fewest rows in a leaf"), 1, 100_000, whole=True)
_ROUNDS = Parameter("rounds", later("Rounds"), 1, 5000, whole=True)
_COST = Parameter("cost", later("Cost (C)"), 0.001, 1000)
_GAMMA = Parameter("gamma", later("Gamma, times the inputs' total variance"), 0.001, 100)
_FOREST = (
    Parameter("trees", later("Trees"), 1, 2000, whole=True),
    Parameter("field_share", later("Share of fields tried at a split"), 0.01, 1),
    _LEAF_ROWS,
    Parameter("shrinkage", later("Shrinkage"), 0, 10_000),
)
_BOOSTING = (
    Parameter("leaves", later("Leaves"), 2, 1024, whole=True),
    Parameter("rate", later("Learning rate"), 0.001, 1),
    _ROUNDS,
)

# In the order of training: the first rows appear at once, and the likely winners follow.
_MODELS = (
    Model(BASELINE, later("Baseline (guessing)"), "linear:baseline", View.CODED, most_rows=10**9),
    Model(
        "linear",
        later("Linear regression"),
        "linear:linear",
        parameters=(_PENALTY,),
        classifier_name=later("Logistic regression"),
    ),
    Model("lightgbm", later("LightGBM"), "boosting:lightgbm_trees", View.CODED, _BOOSTING, 200_000),
    Model(
        "lightgbm_random",
        later("LightGBM, random splits"),
        "boosting:lightgbm_randomised",
        View.CODED,
        _BOOSTING,
        in_quick=False,
    ),
    Model(
        "additive",
        later("Additive model (GAM)"),
        "additive:additive",
        parameters=(
            _PENALTY,
            Parameter("pieces", later("Straight pieces for a number"), 1, 50, whole=True),
        ),
        most_rows=40_000,
    ),
    Model("random_forest", later("Random forest"), "forest:random_forest", View.FLAT, _FOREST),
    Model(
        "extra_trees",
        later("Extra trees"),
        "forest:extra_trees",
        View.FLAT,
        _FOREST,
        in_quick=False,
    ),
    Model(
        "neural_net",
        later("Neural network"),
        "network:neural_net",
        parameters=(
            Parameter("units", later("Hidden units"), 1, 1024, whole=True),
            Parameter("decay", later("Weight decay"), 0, 10_000),
        ),
    ),
    Model(
        "svm",
        later("SVR, RBF kernel"),
        "svm:svm",
        parameters=(_COST, _GAMMA),
        most_rows=10_000,
        classifier_name=later("SVM, RBF kernel"),
    ),
    Model(
        "svm_linear",
        later("SVR, linear kernel"),
        "svm:svm_linear",
        parameters=(_COST,),
        most_rows=10_000,
        classifier_name=later("SVM, linear kernel"),
        in_quick=False,
    ),
    Model(
        "svm_poly",
        later("SVR, polynomial kernel"),
        "svm:svm_poly",
        parameters=(_COST, _GAMMA, Parameter("degree", later("Degree"), 2, 5, whole=True)),
        most_rows=10_000,
        classifier_name=later("SVM, polynomial kernel"),
        in_quick=False,
    ),
    Model(
        "adaboost",
        later("AdaBoost"),
        "forest:adaboost",
        View.FLAT,
        (_ROUNDS, _DEPTH),
        most_rows=5000,
        thorough_factor=1,
    ),
    Model(
        "knn",
        later("k nearest neighbours"),
        "neighbours:knn",
        parameters=(Parameter("neighbours", later("Neighbours (k)"), 1, 1000, whole=True),),
        most_rows=4000,
        thorough_factor=2,
    ),
    Model(
        "lasso",
        later("LASSO"),
        "linear:lasso",
        parameters=(Parameter("penalty", later("Penalty"), 1e-6, 100),),
        most_rows=30_000,
    ),
    Model(
        "ridge",
        later("Ridge"),
        "linear:ridge",
        parameters=(_PENALTY,),
        most_rows=30_000,
        in_quick=False,
    ),
    Model(
        "c45",
        later("C4.5 tree"),
        "trees:c45",
        View.CODED,
        (Parameter("confidence", later("Pruning confidence"), 0.001, 0.5), _DEPTH, _LEAF_ROWS),
        20_000,
        classes_only=True,
    ),
    Model(
        "id3",
        later("ID3 tree"),
        "trees:id3",
        View.CODED,
        (_DEPTH, _LEAF_ROWS, Parameter("bins", later("Bins for a number"), 2, 32, whole=True)),
        30_000,
        classes_only=True,
    ),
    Model("cart", later("CART tree"), "trees:cart", View.FLAT, (_DEPTH, _LEAF_ROWS), 50_000),
    Model(
        "perceptron",
        later("Perceptron"),
        "linear:perceptron",
        parameters=(Parameter("passes", later("Passes over the rows"), 1, 1000, whole=True),),
        most_rows=50_000,
        classes_only=True,
    ),
    Model(BLEND, later("Blend"), learner=""),
)
CATALOGUE = {model.key: model for model in _MODELS}


def find_model(key: str) -> Model:
    if key not in CATALOGUE:
        raise SatpredError(
            _(
                "There is no model “{key}”; choose from {keys}.",
                key=key,
                keys=", ".join(sorted(CATALOGUE)),
            )
        )
    return CATALOGUE[key]


def find_parameter(model: Model, key: str) -> Parameter:
    for parameter in model.parameters:
        if parameter.key == key:
            return parameter
    raise SatpredError(
        _(
            "The model “{model}” has no setting “{key}”; it has {keys}.",
            model=model.key,
            key=key,
            keys=", ".join(parameter.key for parameter in model.parameters) or _("none"),
        )
    )
