"""What a bandwidth is judged by."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..observations import Observations, geometry
from .sites import spread

CRITERIA = {
    "aicc": "AICc",
    "aic": "AIC",
    "bic": "BIC",
    "cv": "leave-one-out RMSE",
    "buffered": "buffered cross-validation RMSE",
}
"""Each criterion, and its name in reports."""
HELD_OUT = ("cv", "buffered")

_SPARE_ROWS = 8
_STATIONS_MEASURED = 256
_CELLS_MEASURED = 600


def information(criterion: str, rows: int, mean_square: ArrayLike, trace: ArrayLike) -> Floats:
    """AICc, AIC or BIC, from the residuals' mean square and tr S. Infinite where undefined.

    A held-out criterion is put on the same scale, as the likelihood of its errors with no penalty.

    >>> round(float(information("aicc", 159, 2090.125305 / 159, 14.925095)), 4)
    896.4628
    """
    trace = np.asarray(trace, dtype=float)
    deviance = rows * (np.log(2 * np.pi * np.maximum(mean_square, 1e-300)) + 1)
    if criterion == "aicc":
        spare = rows - 2 - trace
        penalty = np.where(spare > 0, 2 * rows * (trace + 1) / np.maximum(spare, 1e-100), np.inf)
    else:
        penalty = {"aic": 2.0, "bic": np.log(rows)}.get(criterion, 0.0) * (trace + 1)
    return np.asarray(deviance + penalty)


def score(criterion: str, rows: int, mean_square: Floats, trace: Floats) -> Floats:
    """`information`, but infinite where the fit is too near saturation to be judged by it."""
    # Only AICc and CV rise as a fit comes to pass through every row, and unsurely if rows are few.
    most = max(rows / 2, rows - _SPARE_ROWS) if criterion in ("aicc", "cv") else rows / 2
    return np.where(trace < most, information(criterion, rows, mean_square, trace), np.inf)


def as_reported(criterion: str, rows: int, scores: Floats) -> Floats:
    """Scores as a reader knows them: a held-out criterion goes back to an RMSE."""
    return np.sqrt(np.exp(scores / rows - 1) / (2 * np.pi)) if criterion in HELD_OUT else scores


def matched_buffer(observations: Observations) -> float:
    """The least radius that leaves the median station as far from others as the median cell."""
    stations, _ = geometry.distinct(observations.coords)
    apart = cdist(stations[spread(len(stations), _STATIONS_MEASURED)], stations)
    if (cells := observations.domain) is not None:
        observations = replace(observations, domain=cells[spread(len(cells), _CELLS_MEASURED)])
    remoteness = np.median(observations.cell_distances())
    # Cells far outside the network must not empty it: half of the stations always remain.
    too_near = apart < np.minimum(remoteness, np.median(apart, axis=1, keepdims=True))
    return float(np.median(apart.max(axis=1, where=too_near, initial=0.0))) * (1 + 1e-9)
