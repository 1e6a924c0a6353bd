"""Global Moran's I."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from ..arrays import Floats
from ..observations import geometry
from .correlation import varies
from .weights import nearest_neighbours, row_standardised

FEWEST_PLACES = 4
_FEWEST_TO_DIAGNOSE = 10


@dataclass(frozen=True)
class Moran:
    """Moran's I, with its z-score and two-sided p-value under randomisation. NaN if undefined."""

    i: float = np.nan
    expected: float = np.nan
    z: float = np.nan
    p: float = np.nan


def moran(neighbours: sparse.csr_matrix, values: Floats) -> Moran:
    """I = (n / S₀) zᵀWz / zᵀz, for centred values z and row-standardised weights W."""
    n = len(values)
    if not is_testable(neighbours, values):
        return Moran()
    weights = row_standardised(neighbours)
    z = (values - values.mean()) / values.std()
    s0 = weights.data.sum()
    i, expected = float(z @ (weights @ z) / s0), -1 / (n - 1)
    # Cliff and Ord's variance over all permutations of the values.
    s1 = ((weights + weights.T).data ** 2).sum() / 2
    s2 = (
        ((np.diff(weights.indptr) > 0) + np.bincount(weights.indices, weights.data, n)) ** 2
    ).sum()
    normal = n * ((n**2 - 3 * n + 3) * s1 - n * s2 + 3 * s0**2)
    tails = np.mean(z**4) * ((n**2 - n) * s1 - 2 * n * s2 + 6 * s0**2)
    variance = (normal - tails) / (s0**2 * (n - 1) * (n - 2) * (n - 3)) - expected**2
    if variance < 1e-12:
        return Moran(i, expected)
    score = float((i - expected) / np.sqrt(variance))
    return Moran(i, expected, score, float(2 * special.ndtr(-abs(score))))


def is_testable(neighbours: sparse.csr_matrix, values: Floats) -> bool:
    """Whether there are enough places, some neighbours, and values that differ."""
    return len(values) >= FEWEST_PLACES and neighbours.nnz > 0 and bool(varies(values[:, None])[0])


def residual_moran(coords: Floats, values: Floats, neighbours: int = 8) -> Moran:
    """Moran's I among nearest neighbours, after averaging the rows that share a place.

    In a small network, at most a third of the places are neighbours. Under ten places it is NaN:
    chance alone would put it far below zero.

    >>> line = np.column_stack([np.arange(30.0) ** 1.1, np.zeros(30)])
    >>> residual_moran(line, line[:, 0]).p < 0.001
    True
    """
    known = np.isfinite(values)
    sites, site = geometry.distinct(coords[known])
    if len(sites) < _FEWEST_TO_DIAGNOSE:
        return Moran()
    means = np.bincount(site, values[known]) / np.bincount(site)
    return moran(nearest_neighbours(sites, min(neighbours, len(sites) // 3)), means)
