"""What satpred noticed or did, kept as records and worded when read."""

from dataclasses import dataclass
from enum import StrEnum

from satpred.i18n import Message


class Severity(StrEnum):
    NOTE = "note"
    WARNING = "warning"


@dataclass(frozen=True)
class Finding:
    code: str
    """Stable and in snake case, for programs."""
    message: Message
    column: str | None = None
    severity: Severity = Severity.NOTE

    def worded(self) -> dict[str, str | None]:
        return {
            "code": self.code,
            "column": self.column,
            "message": str(self.message),
            "severity": self.severity.value,
        }
