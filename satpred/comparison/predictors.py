"""A model in use: its fold fits, calibrated and averaged, or a weighted mix of such models."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from satpred.arrays import Floats
from satpred.comparison.calibration import Calibrator
from satpred.models.fitting import Fit


class Predictor(Protocol):
    def predict(self, matrix: Floats, fold: int | None = None) -> Floats:
        """Coded rows in; the score or each class's probability out.

        New rows get the mean of all folds. `fold` gives what that fold's own rows were given.
        """
        ...


@dataclass(frozen=True)
class Trained:
    fits: tuple[Fit, ...]
    """One per fold; for a forward plan, the one that was validated and one on all periods."""
    calibrators: tuple[Calibrator, ...]
    forward: bool = False

    @property
    def in_use(self) -> tuple[Fit, ...]:
        return self.fits[1:] if self.forward else self.fits

    def combine(self, outputs: list[Floats]) -> Floats:
        """The prediction for new rows, from the outputs of the fits in use."""
        each = outputs * len(self.calibrators) if self.forward else outputs
        pairs = zip(self.calibrators, each, strict=True)
        return np.asarray(sum(one.apply(output) for one, output in pairs) / len(each))

    def predict(self, matrix: Floats, fold: int | None = None) -> Floats:
        if fold is None:
            return self.combine([fit.predict(matrix) for fit in self.in_use])
        return self.calibrators[fold].apply(self.fits[0 if self.forward else fold].predict(matrix))


@dataclass(frozen=True)
class Blended:
    members: Mapping[str, Predictor]
    weights: dict[str, float]
    fold_weights: tuple[dict[str, float], ...]

    def predict(self, matrix: Floats, fold: int | None = None) -> Floats:
        weights = self.weights if fold is None else self.fold_weights[fold]
        return np.asarray(
            sum(share * self.members[key].predict(matrix, fold) for key, share in weights.items())
        )
