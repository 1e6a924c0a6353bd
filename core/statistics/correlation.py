"""Pearson's and Spearman's correlation, with p-values."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Booleans, Floats


@dataclass(frozen=True)
class Correlation:
    """A coefficient, its two-sided p-value and the count of pairs. NaN where undefined."""

    r: float
    p: float
    pairs: int


def pearson(first: Floats, second: Floats) -> Correlation:
    """Over the rows that have both; t = r √((n − 2)/(1 − r²)) gives the p-value.

    >>> round(pearson(np.array([1.0, 2, 3, 4]), np.array([1.0, 3, 2, 4])).r, 6)
    0.8
    """
    both = _complete_pairs(first, second)
    count = len(both)
    if count < 3 or not varies(both).all():
        return Correlation(np.nan, np.nan, count)
    r = float(correlation_matrix(both)[0, 1])
    return Correlation(r, float(special.betainc(count / 2 - 1, 0.5, 1 - r * r)), count)


def spearman(first: Floats, second: Floats) -> Correlation:
    """Pearson's correlation of the ranks."""
    return pearson(*map(ranks, _complete_pairs(first, second).T))


def ranks(values: Floats) -> Floats:
    """Ranks from 1; equal values share the mean of theirs."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[which])


def varies(columns: Floats) -> Booleans:
    """Which columns differ between rows by more than rounding."""
    if not len(columns):
        return np.zeros(columns.shape[1], dtype=bool)
    return np.asarray(np.ptp(columns, axis=0) > 1e-12 * np.abs(columns).max(axis=0))


def correlation_matrix(columns: Floats) -> Floats:
    """Of complete columns that all vary."""
    standardised = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    return np.asarray(np.clip(standardised.T @ standardised / len(columns), -1.0, 1.0))


def _complete_pairs(first: Floats, second: Floats) -> Floats:
    known = np.isfinite(first) & np.isfinite(second)
    return np.array([first[known], second[known]]).T
