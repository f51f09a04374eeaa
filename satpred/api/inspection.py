"""`inspect`: how a table is read, and what the audit makes of it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from satpred.api.sources import TableSource, as_table
from satpred.data.cleaning import Cleaned, clean, readable
from satpred.data.proposal import propose_recipe
from satpred.data.recipe import Recipe
from satpred.data.summary import all_findings, mean_of
from satpred.data.table import ReadOptions, Table
from satpred.study.columns import read_sentence


@dataclass(frozen=True, repr=False)
class Inspection:
    table: Table
    recipe: Recipe
    _cleaned: Cleaned

    def __repr__(self) -> str:
        return f"<Inspection: {read_sentence(self.rows, self.recipe)}>"

    @property
    def rows(self) -> int:
        return len(self.table)

    @property
    def columns(self) -> pd.DataFrame:
        """A row per column: name, label, kind, role, missing, mean and levels."""
        return pd.DataFrame(self.column_records())

    @property
    def findings(self) -> pd.DataFrame:
        """A row per finding: code, column, message and severity."""
        keys = ["code", "column", "message", "severity"]
        return pd.DataFrame(self.finding_records(), columns=keys)

    @property
    def cleaned(self) -> pd.DataFrame:
        """The table as satpred understands it."""
        return readable(self._cleaned, self.recipe)

    def column_records(self) -> list[dict[str, Any]]:
        frame = self._cleaned.frame
        return [
            {
                "name": column.name,
                "label": column.label,
                "kind": column.kind.value,
                "role": column.role.value,
                "missing": int(frame[column.name].isna().sum()),
                "mean": mean_of(frame[column.name], column),
                "levels": list(column.levels) or None,
            }
            for column in self.recipe.columns
        ]

    def finding_records(self) -> list[dict[str, str | None]]:
        return [finding.worded() for finding in all_findings(self._cleaned, self.recipe)]


def inspect(
    data: TableSource,
    target: str | None = None,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Inspection:
    """Read a table and propose each column's kind and role. With a `target`, a column or a
    scale, also find the columns that give it away."""
    table = as_table(data, ReadOptions(sheet=sheet, header_row=header_row, encoding=encoding))
    recipe = propose_recipe(table, target)
    return Inspection(table, recipe, clean(table, recipe))
