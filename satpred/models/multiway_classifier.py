"""The scikit-learn side of ID3 and C4.5."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from satpred.arrays import Floats, Integers
from satpred.models.multiway_splits import CodedTable, Column, code_table
from satpred.models.multiway_tree import MultiwayTree


class MultiwayClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    categorical: Sequence[int]
    max_depth: int | None
    min_samples_leaf: int

    @abstractmethod
    def _number_column(self, values: Floats) -> Column:
        """How the method sees a column of numbers, given those that are not blank."""

    @abstractmethod
    def _grow(self, table: CodedTable, classes: Integers) -> MultiwayTree: ...

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        matrix, labels = validate_data(self, X, y, dtype=np.float32, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        check_scalar(self.min_samples_leaf, "min_samples_leaf", Integral, min_val=1)
        if self.max_depth is not None:
            check_scalar(self.max_depth, "max_depth", Integral, min_val=0)
        for position in self.categorical:
            check_scalar(position, "categorical", Integral, min_val=0, max_val=matrix.shape[1] - 1)

        categorical = set(self.categorical)
        columns = []
        for position, cells in enumerate(matrix.T):
            values = cells[~np.isnan(cells)].astype(float)
            if position in categorical or not len(values):
                levels = np.unique(values)
                columns.append(Column(levels, levels))
            else:
                columns.append(self._number_column(values))
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self.tree_ = self._grow(code_table(matrix, columns), classes)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.tree_.predict(
            validate_data(self, X, reset=False, dtype=np.float32, ensure_all_finite="allow-nan")
        )

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
