"""Principal components of the correlation matrix with varimax rotation, by SPSS's conventions."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from satpred.arrays import Flags, Floats
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.stats.collinearity import SINGULAR, complete_rows, inflation_factors, varies
from satpred.stats.correlation import MIN_ROWS


@dataclass(frozen=True)
class Adequacy:
    """The Kaiser-Meyer-Olkin measure and Bartlett's test of sphericity."""

    kmo: float
    item_kmo: Floats
    chi_square: float
    degrees: int
    p: float


@dataclass(frozen=True)
class Components:
    n: int
    used: Flags
    """Per item given: False for a constant one. The other arrays cover the used items only."""
    adequacy: Adequacy | None
    """None for a singular matrix, which has components but no inverse."""
    determined: Flags
    """Items that are an exact blend of others, and so make the matrix singular."""
    eigenvalues: Floats
    loadings: Floats
    """Rotated: a row per item and a column per kept component, the largest first."""

    @property
    def rotated_variances(self) -> Floats:
        return np.asarray((self.loadings**2).sum(axis=0))

    @property
    def communalities(self) -> Floats:
        return np.asarray((self.loadings**2).sum(axis=1))


def principal_components(items: Floats, count: int | None = None) -> Components:
    """On the rows that answer every item. Keeps `count`, or those with an eigenvalue above 1."""
    rows = complete_rows(items)
    if len(rows) < MIN_ROWS:
        raise SatpredError(
            _("Fewer than three rows answer every item; drop the items with the most blanks.")
        )
    used = varies(rows)
    if used.sum() < 2:
        raise SatpredError(_("Factor analysis needs two items whose answers vary; add an item."))
    correlation = np.asarray(np.corrcoef(rows[:, used].T))
    sizes, axes = np.linalg.eigh(correlation)
    sizes, axes = np.maximum(sizes[::-1], 0), axes[:, ::-1]
    kept = min(count or max(int((sizes > 1 + SINGULAR).sum()), 1), int((sizes > SINGULAR).sum()))
    return Components(
        n=len(rows),
        used=used,
        adequacy=_adequacy(correlation, sizes, len(rows)) if sizes[-1] > SINGULAR else None,
        determined=np.isinf(inflation_factors(rows[:, used])),
        eigenvalues=sizes,
        loadings=varimax(axes[:, :kept] * np.sqrt(sizes[:kept])),
    )


def varimax(loadings: Floats) -> Floats:
    """Kaiser-normalised varimax. Components come largest first, each loading mostly upward."""
    from statsmodels.multivariate.factor_rotation import rotate_factors

    if loadings.shape[1] > 1:
        lengths = np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), SINGULAR)
        loadings = loadings @ rotate_factors(loadings / lengths, "varimax", max_tries=2000)[1]
    loadings = loadings[:, np.argsort(-(loadings**2).sum(axis=0), kind="stable")]
    return np.asarray(loadings * np.where(loadings.sum(axis=0) < 0, -1, 1))


def _adequacy(correlation: Floats, eigenvalues: Floats, rows: int) -> Adequacy:
    items = len(correlation)
    inverse = np.linalg.inv(correlation)
    others = 1 - np.eye(items)
    plain = (correlation**2 * others).sum(axis=0)
    partial = (inverse**2 / np.outer(inverse.diagonal(), inverse.diagonal()) * others).sum(axis=0)
    # An item that correlates with nothing is 0 / 0, and tends to one half.
    plain, partial = plain + SINGULAR**2, partial + SINGULAR**2
    chi_square = max(-(rows - 1 - (2 * items + 5) / 6) * float(np.log(eigenvalues).sum()), 0.0)
    degrees = items * (items - 1) // 2
    return Adequacy(
        kmo=float(plain.sum() / (plain + partial).sum()),
        item_kmo=plain / (plain + partial),
        chi_square=chi_square,
        degrees=degrees,
        p=float(special.chdtrc(degrees, chi_square)),
    )
