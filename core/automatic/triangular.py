"""Cholesky factors and their inverses, in place and a band at a time.

On thousands of stations, LAPACK's own routines would run for seconds, and SciPy holds the GIL
meanwhile. Between bands the work can be cancelled, and NumPy's products let other threads run.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats
from ..progress import checkpoint

BAND = 192
_LEAST_NUGGET = 1e-5


def cholesky(matrix: Floats, noise: Floats) -> Floats:
    """The lower factor L of `matrix` + diag(`noise`), of which only the upper half is read."""
    matrix.flat[:: len(matrix) + 1] += noise + _LEAST_NUGGET
    lower = matrix.T
    for start in range(0, len(lower), BAND):
        checkpoint()
        band, end = slice(start, start + BAND), start + BAND
        if start:
            lower[start:, band] -= lower[start:, :start] @ lower[band, :start].T
        lower[band, band] = lapack.dpotrf(lower[band, band], lower=True)[0]
        if end < len(lower):
            lower[end:, band] = lower[end:, band] @ _inverse(lower[band, band]).T
            lower[band, end:] = 0.0
    return lower


def whitening(lower: Floats) -> Floats:
    """L⁻¹."""
    for start in range(0, len(lower), BAND):
        checkpoint()
        band = slice(start, start + BAND)
        lower[band, band] = _inverse(lower[band, band])
        for first in range(0, start, BAND):
            above, columns = slice(first, start), slice(first, first + BAND)
            lower[band, columns] = -lower[band, band] @ (lower[band, above] @ lower[above, columns])
    return lower


def precision(lower: Floats) -> Floats:
    """(L Lᵀ)⁻¹."""
    matrix = whitening(lower)
    for start in range(0, len(matrix), BAND):
        checkpoint()
        band, end = slice(start, start + BAND), start + BAND
        matrix[band, :end] = matrix[start:, band].T @ matrix[start:, :end]
        matrix[:start, band] = matrix[band, :start].T
    return matrix


def _inverse(lower: Floats) -> Floats:
    return np.asarray(lapack.dtrtri(lower, lower=True)[0])
