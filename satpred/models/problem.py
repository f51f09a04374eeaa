"""What a learner is given, what it hands back, and how it tunes a setting."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from satpred.arrays import Flags, Floats, Integers
from satpred.i18n import Message
from satpred.models.forms import Form, softmax
from satpred.validation.metrics import probability_of_truth
from satpred.validation.splits import deal

INNER_FOLDS = 5
THOROUGH_FOLDS = 3
SMALL_TABLE = 1000
"""Up to here, one validation split is too noisy to choose by, and all of them are cheap."""
MARGIN_SCALES = (0.25, 0.5, 1.0, 2.0, 4.0)


@dataclass(frozen=True)
class Problem:
    """Training rows only, in random order. No scored row ever reaches a learner."""

    inputs: Floats
    target: Floats
    """A standardised score, or codes from 0 that all occur."""
    classes: int
    """0 for a score."""
    categorical: Flags
    groups: Integers | None = None
    thorough: bool = False
    seed: int = 0
    fixed: dict[str, float] = field(default_factory=dict)
    """The analyst's own settings, which are never tuned."""

    def __len__(self) -> int:
        return len(self.target)

    def take(self, rows: Integers | Flags) -> Self:
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, inputs=self.inputs[rows], target=self.target[rows], groups=groups)

    @property
    def answers(self) -> Floats:
        """The target as columns: the score, or 0/1 per class."""
        if self.classes:
            return np.eye(self.classes)[self.target.astype(np.int64)]
        return self.target[:, None]

    @property
    def contrasts(self) -> Floats:
        """One column for each one-against-the-rest model; yes/no needs only one."""
        return self.answers[:, 1:] if self.classes == 2 else self.answers

    def inner_splits(self, count: int, folds: int = INNER_FOLDS) -> list[tuple[Self, Self]]:
        """Up to `count` pairs of rows to learn from and rows to check on."""
        classes = self.target if self.classes else None
        part = deal(len(self), folds, classes, self.groups, self.seed)
        pairs = ((self.take(part != k), self.take(part == k)) for k in range(count))
        return [
            (learn, check)
            for learn, check in pairs
            if len(check) and len(np.unique(learn.target)) >= max(self.classes, 2)
        ]

    def tuning_splits(self, cheap: bool = False) -> list[tuple[Self, Self]]:
        if cheap and len(self) <= SMALL_TABLE:
            return self.inner_splits(INNER_FOLDS)
        if self.thorough:
            return self.inner_splits(THOROUGH_FOLDS, THOROUGH_FOLDS)
        return self.inner_splits(1)

    def loss(self, outputs: Floats) -> float:
        if self.classes:
            return float(-np.log(probability_of_truth(self.target, softmax(outputs))).mean())
        return float(((outputs[:, 0] - self.target) ** 2).mean())

    def margin_loss(self, outputs: Floats) -> float:
        """For margins, which are not logits until they are calibrated."""
        if not self.classes:
            return self.loss(outputs)
        unit = outputs / (np.abs(outputs).mean() or 1)
        return min(self.loss(unit * scale) for scale in MARGIN_SCALES)


@dataclass(frozen=True)
class Curve:
    """The loss of each value tried for a setting, on rows inside the training part."""

    setting: str
    values: tuple[float, ...]
    losses: tuple[float, ...]


@dataclass
class Tuner:
    """Chooses settings one at a time for one fit, and keeps the record."""

    problem: Problem
    chosen: dict[str, float] = field(default_factory=dict)
    curves: list[Curve] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    def given(self, setting: str, default: float) -> float:
        value = self.chosen[setting] = float(self.problem.fixed.get(setting, default))
        return value

    def pick(self, setting: str, values: Sequence[float], losses: Sequence[float]) -> float:
        self.curves.append(Curve(setting, tuple(map(float, values)), tuple(map(float, losses))))
        return self.given(setting, values[int(np.argmin(losses))])

    def search(
        self,
        setting: str,
        values: Sequence[float],
        outputs: Callable[[Problem, Floats], Iterable[Floats]],
        *,
        cheap: bool = False,
        loss: Callable[[Problem, Floats], float] = Problem.loss,
    ) -> float:
        """`outputs` learns from a problem and predicts the given inputs, once per value."""
        tuned = setting not in self.problem.fixed and len(values) > 1
        if not tuned or not (splits := self.problem.tuning_splits(cheap)):
            return self.given(setting, values[len(values) // 2])
        losses = [
            [loss(check, output) for output in outputs(learn, check.inputs)]
            for learn, check in splits
        ]
        return self.pick(setting, values, np.mean(losses, axis=0).tolist())

    def try_each(
        self,
        setting: str,
        values: Sequence[float],
        fit: Callable[[Problem, float], Form],
        *,
        cheap: bool = False,
        loss: Callable[[Problem, Floats], float] = Problem.loss,
    ) -> float:
        """`search`, where the values share no work."""

        def outputs(learn: Problem, inputs: Floats) -> Iterable[Floats]:
            return (fit(learn, value).predict(inputs) for value in values)

        return self.search(setting, values, outputs, cheap=cheap, loss=loss)

    def effort(self, quick: Sequence[float], thorough: Sequence[float]) -> Sequence[float]:
        return thorough if self.problem.thorough else quick
