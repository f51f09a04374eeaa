"""What the analyst can choose about a comparison."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.models.catalogue import BASELINE, BLEND, CATALOGUE, find_model, find_parameter
from satpred.models.selection import Selection

MOST_FOLDS = 20
LARGEST_HOLDOUT = 0.5


class Effort(StrEnum):
    QUICK = "quick"
    THOROUGH = "thorough"


class Split(StrEnum):
    AUTO = "auto"
    """By period where IDs repeat under a period column, otherwise at random."""
    RANDOM = "random"
    GROUP = "group"
    DATE = "date"


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...] = ()
    """Empty for the default choice."""
    effort: Effort = Effort.QUICK
    seed: int = 0
    folds: int = 5
    holdout: float | None = None
    split: Split = Split.AUTO
    split_column: str | None = None
    selection: Selection | None = None
    keep_fields: int = 10
    parameters: dict[str, dict[str, float]] = field(default_factory=dict)
    time_limit: float | None = None
    """Seconds of training for each model, shared evenly among its folds."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The models to train, in order. Every verdict needs the baseline."""
        thorough = self.effort is Effort.THOROUGH
        usual = {key for key, model in CATALOGUE.items() if model.in_quick or thorough}
        wanted = set(self.models) or usual | set(self.parameters)
        if wanted - {BASELINE} == {BLEND}:
            wanted = usual
        return tuple(key for key in CATALOGUE if key in wanted or key == BASELINE)

    @property
    def protocol(self) -> Self:
        """The part that all models share: while it stands, finished models stay valid."""
        return replace(self, models=(), parameters={}, time_limit=None)

    def check(self) -> None:
        for key in self.models:
            find_model(key)
        for key, values in self.parameters.items():
            for name, value in values.items():
                find_parameter(find_model(key), name).check(value)
        if not 2 <= self.folds <= MOST_FOLDS:
            raise SatpredError(_("Choose between 2 and {most} folds.", most=MOST_FOLDS))
        if self.holdout is not None and not 0 < self.holdout <= LARGEST_HOLDOUT:
            raise SatpredError(
                _("The test part must be a share above 0 and up to 0.5, such as 0.3.")
            )
        if not 0 <= self.seed < 2**31:
            raise SatpredError(
                _("The seed must be a whole number from 0 to {most}.", most=2**31 - 1)
            )
        if self.keep_fields < 1:
            raise SatpredError(_("Field selection must keep at least one field."))
        if self.time_limit is not None and not self.time_limit > 0:
            raise SatpredError(_("The time limit must be more than 0 seconds."))
        if self.split in (Split.GROUP, Split.DATE) and not self.split_column:
            raise SatpredError(_("Choose the column to split by."))
