"""Rows for a period that has too few of its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Integers
from ..observations import Observations

ROWS_PER_COEFFICIENT = 5
_MOST_TIMES_NEEDED = 4


def rows_needed(predictors: int) -> int:
    """The rows below which a fit counts as thin."""
    return ROWS_PER_COEFFICIENT * (predictors + 1)


def nearest_rows(gap: Floats, station: Integers, needed: int) -> Integers:
    """The rows of the nearest periods, by `gap` in time, until there are enough.

    Thin days tend to have the same few stations, so a period that borrows goes on until it also has
    a fair share of the network.
    """
    own = np.flatnonzero(gap == 0)
    if len(own) >= needed:
        return own
    order = np.argsort(gap, kind="stable")
    first_seen = np.sort(np.unique(station[order], return_index=True)[1])
    for_stations = first_seen[min(needed, (len(first_seen) + 1) // 2) - 1] + 1
    count = min(max(needed, min(for_stations, _MOST_TIMES_NEEDED * needed)), len(gap))
    return np.flatnonzero(gap <= gap[order[count - 1]])


def at_nearest_level(window: Observations, gap: Floats) -> Observations:
    """The rows, each period's moved to the level of those with the least `gap` in time.

    Levels are the periods' intercepts in a regression with common slopes. Plain means would also
    take away what the predictors explain of the difference between days.
    """
    times, period = np.unique(window.elapsed(), return_inverse=True)
    values = np.column_stack([window.matrix(), window.target])
    membership = period == np.arange(len(times))[:, None]
    means = membership @ values / membership.sum(axis=1, keepdims=True)
    within = values - means[period]
    scale = np.where(np.ptp(values[:, :-1], axis=0) > 0, values[:, :-1].std(axis=0), np.inf)
    scaled = within[:, :-1] / scale
    # The ridge is for a predictor that differs between periods but hardly within them.
    normal = scaled.T @ scaled + 1e-3 * np.eye(len(scale))
    slopes = np.linalg.solve(normal, scaled.T @ within[:, -1]) / scale
    level = means[:, -1] - means[:, :-1] @ slopes
    return replace(
        window, target=window.target + level[period[gap == gap.min()]].mean() - level[period]
    )
