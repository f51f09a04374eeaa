"""`correlations`: what goes with what, as DataFrames and Plotly figures."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from satpred.api.sources import TableSource, as_table
from satpred.data.proposal import propose_recipe
from satpred.data.table import ReadOptions, find_column, quoted
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.stats.correlation import Method
from satpred.study.correlations.breakdown import (
    break_down,
    breakdown_sentence,
    breakdown_table,
    difference_text,
)
from satpred.study.correlations.columns import analysed_columns
from satpred.study.correlations.overlap import inflation, inflation_table
from satpred.study.correlations.pair_views import pair_view
from satpred.study.correlations.pairs import (
    Correlations,
    correlations_of,
    headline,
    pairs_table,
    target_table,
)

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class GroupComparison:
    finding: str
    test: str
    p: float
    effect: float
    table: pd.DataFrame


@dataclass(frozen=True, repr=False)
class Associations:
    found: Correlations

    def __repr__(self) -> str:
        return f"<Associations: {headline(self.found)}>"

    @property
    def matrix(self) -> pd.DataFrame:
        names = [field.name for field in self.found.columns.fields]
        return pd.DataFrame(self.found.ties.value, names, names)

    @property
    def pairs(self) -> pd.DataFrame:
        """Every pair with its measure, n and p-values, the strongest first."""
        return pairs_table(self.found).frame

    @property
    def with_target(self) -> pd.DataFrame:
        if self.found.columns.outcome is None:
            raise SatpredError(_("No target is chosen; pick the column that you want to predict."))
        return target_table(self.found).frame

    @property
    def vif(self) -> pd.DataFrame:
        return inflation_table(self.found.columns, inflation(self.found.columns)).frame

    def compare_groups(self, column: str, by: str) -> GroupComparison:
        found = break_down(self.found.columns, self._position(column), self._position(by))
        difference = found.difference
        return GroupComparison(
            finding=breakdown_sentence(found),
            test=difference_text(difference),
            p=difference.p,
            effect=difference.effect,
            table=breakdown_table(found).frame,
        )

    def heatmap(self) -> Figure:
        from satpred.charts.correlations import NAMED_COLUMNS, heatmap, whole_map

        order = self.found.order
        return heatmap(self.found, order) if len(order) <= NAMED_COLUMNS else whole_map(self.found)

    def chart(self, first: str, second: str) -> Figure:
        """The chart that suits the two columns' kinds."""
        from satpred.charts.pairs import pair_chart

        positions = self._position(first), self._position(second)
        return pair_chart(pair_view(self.found.columns, *positions))

    def _position(self, name: str) -> int:
        names = [field.name for field in self.found.columns.fields]
        return names.index(find_column(names, name))


def correlations(
    data: TableSource,
    target: str | None = None,
    *,
    method: str = "pearson",
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Associations:
    """Every pair of the features and the target, on every row.

    `method` (pearson, spearman or kendall) is for numbers and ratings. A pair with a category
    gets Cramér's V or the correlation ratio.
    """
    if method not in list(Method):
        raise SatpredError(
            _(
                "There is no method “{method}”; use {methods}.",
                method=method,
                methods=quoted(Method),
            )
        )
    table = as_table(data, ReadOptions(sheet=sheet, header_row=header_row, encoding=encoding))
    columns = analysed_columns(table, propose_recipe(table, target), every_row=True)
    return Associations(correlations_of(columns, Method(method)))
