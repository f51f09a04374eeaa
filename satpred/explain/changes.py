"""A change to one field for many rows, and what the model predicts of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.data.schema import Field
from satpred.errors import SatpredError
from satpred.explain.model import Model
from satpred.explain.profile import Profile
from satpred.i18n import _


class Move(StrEnum):
    SHIFT = "shift"
    PERCENT = "percent"
    AT_LEAST = "at_least"
    AT_MOST = "at_most"
    SET = "set"


@dataclass(frozen=True)
class Change:
    field: int
    move: Move
    amount: float
    only: float | None = None
    """For a category: change only the rows with this answer."""

    def wanted(self, values: Floats) -> Floats:
        """A blank stays blank: it may mean that there is nothing to change, as with no repair."""
        moved = {
            Move.SHIFT: values + self.amount,
            Move.PERCENT: values * (1 + self.amount / 100),
            Move.AT_LEAST: np.maximum(values, self.amount),
            Move.AT_MOST: np.minimum(values, self.amount),
            Move.SET: np.full_like(values, self.amount),
        }[self.move]
        return np.where(
            ~np.isnan(values) if self.only is None else values == self.only, moved, values
        )

    def applied(self, values: Floats, profile: Profile) -> Floats:
        """Kept within the range that the model has seen."""
        return np.clip(self.wanted(values), profile.low, profile.high)


def differs(first: Floats, second: Floats) -> Flags:
    """Two blanks are the same."""
    return np.asarray((first != second) & ~(np.isnan(first) & np.isnan(second)))


def changed_rows(matrix: Floats, changes: Sequence[Change], profiles: Sequence[Profile]) -> Floats:
    changed = matrix.copy()
    for change in changes:
        changed[:, change.field] = change.applied(changed[:, change.field], profiles[change.field])
    return changed


def refuse_locked(
    changes: Sequence[Change], changeable: Collection[int], fields: Sequence[Field]
) -> None:
    for change in changes:
        if change.field not in changeable:
            raise SatpredError(
                _(
                    "“{field}” is not among the fields that you can change; "
                    "mark it as changeable on the Drivers page.",
                    field=fields[change.field].label,
                )
            )


def shifts(
    model: Model,
    matrix: Floats,
    folds: Integers,
    changes: Sequence[Change],
    profiles: Sequence[Profile],
) -> Floats:
    """Shaped (row, change): how far each change alone moves each prediction."""
    moved = np.zeros((len(matrix), len(changes)))
    variants, touched = [matrix], [np.arange(len(matrix))]
    for change in changes:
        changed = changed_rows(matrix, [change], profiles)
        rows = np.flatnonzero(differs(changed[:, change.field], matrix[:, change.field]))
        variants.append(changed[rows])
        touched.append(rows)
    predicted = model.focus(np.concatenate(variants), folds[np.concatenate(touched)])
    before, *after = np.split(predicted, np.cumsum([len(rows) for rows in touched])[:-1])
    for position, (rows, values) in enumerate(zip(touched[1:], after, strict=True)):
        moved[rows, position] = values - before[rows]
    return moved
