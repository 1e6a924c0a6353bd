"""Whether variables are fit to be factored, and the varimax rotation."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from scipy import special

from ..arrays import Floats
from ..progress import checkpoint

_MOST_SWEEPS = 200


def kaiser_meyer_olkin(correlations: Floats) -> tuple[float, Floats]:
    """Σr² / (Σr² + Σ partial r²), overall and by variable; NaN where the matrix is singular."""
    count = len(correlations)
    plain = ((correlations - np.eye(count)) ** 2).sum(axis=0)
    if count < 2 or _is_singular(correlations) or not plain.all():
        return np.nan, np.full(count, np.nan)
    inverse = np.linalg.inv(correlations)
    partial = (inverse**2 / np.outer(np.diag(inverse), np.diag(inverse)) - np.eye(count)).sum(
        axis=0
    )
    return float(plain.sum() / (plain + partial).sum()), plain / (plain + partial)


def bartlett_sphericity(correlations: Floats, rows: int) -> tuple[float, float]:
    """χ² = −(n − 1 − (2p + 5)/6) ln|R| on p(p − 1)/2 degrees of freedom, and its p-value."""
    count = len(correlations)
    if count < 2 or rows <= count:
        return np.nan, np.nan
    if _is_singular(correlations):
        return np.inf, 0.0
    statistic = max(-(rows - 1 - (2 * count + 5) / 6) * np.linalg.slogdet(correlations)[1], 0.0)
    return float(statistic), float(special.chdtrc(count * (count - 1) / 2, statistic))


def varimax_rotation(loadings: Floats) -> Floats:
    """The orthogonal matrix that maximises the variance of the squared, row-normalised loadings.

    Kaiser's sweeps: each pair of columns is turned by its best angle, which has a closed form.
    """
    variables, count = loadings.shape
    lengths = np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    turned = np.vstack([loadings / lengths, np.eye(count)]).T.copy()
    for _ in range(_MOST_SWEEPS):
        checkpoint()
        largest = 0.0
        for first, second in combinations(range(count), 2):
            plane = turned[first] + 1j * turned[second]
            squares = plane[:variables] ** 2
            pull = squares @ squares - squares.sum() ** 2 / variables
            angle = float(np.angle(pull)) / 4 if abs(pull) > 1e-12 else 0.0
            plane *= np.exp(-1j * angle)
            turned[first], turned[second] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < 1e-9:
            break
    return turned[:, variables:].T


def _is_singular(correlations: Floats) -> bool:
    return bool(np.linalg.eigvalsh(correlations)[0] < 1e-12)
