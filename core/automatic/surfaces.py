"""Kriged values at the same places in many periods, which is what a map asks for.

A term is a product of factors for distance, time and covariates. Distance is the same in every
period, and time at every place, so only the covariates' factor is needed for each pair.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..progress import checkpoint
from .covariance import Covariance, rows_in_cache
from .locations import Locations, Pairs


@dataclass(frozen=True)
class Window:
    """The readings that a period is kriged from, and their weights."""

    readings: Locations
    weights: Floats


def kriged(
    covariance: Covariance,
    sites: Locations,
    windows: Sequence[Window],
    places: Locations,
    spot: Integers,
) -> Floats:
    """Σ weight × covariance at each place, given a window for each of `places.periods()`.

    `spot` numbers the places' distinct coordinates from zero, and ascends within a period.
    """
    spots, step = places.timeless(spot), rows_in_cache(len(sites))
    starts = np.arange(0, len(spots) + step, step)
    edges = np.array(
        [rows.start + np.searchsorted(spot[rows], starts) for rows in places.periods()]
    )
    terms = [term for term in covariance.terms if term.shape != "site"]
    lags = [np.abs(places.time[row] - w.readings.time) for row, w in zip(edges[:, 0], windows)]
    weights = [[w.weights * term.by_lag(lag) for w, lag in zip(windows, lags)] for term in terms]
    by_site = [_by_site(windows, each, len(sites)) for each in weights]
    period = np.searchsorted(edges[:, 0], np.arange(len(places)), side="right") - 1

    values = np.zeros(len(places))
    for start, first, last in zip(starts, edges.T, edges.T[1:]):
        checkpoint()
        pairs = Pairs(spots.take(slice(start, start + step)), sites)
        asked = {
            index: np.arange(first[index], last[index])
            for index in np.flatnonzero(first < last).tolist()
        }
        rows = np.concatenate(list(asked.values()))
        for term, of_readings, of_sites in zip(terms, weights, by_site):
            by_distance = term.by_distance(pairs)
            if term.shape != "alike":
                values[rows] += (by_distance @ of_sites)[spot[rows] - start, period[rows]]
                continue
            for index, some in asked.items():
                readings = windows[index].readings
                product = term.by_covariates(places.covariates[some], readings.covariates)
                product *= by_distance.take(spot[some] - start, 0).take(readings.site, 1)
                values[some] += product @ of_readings[index]
    return values


def _by_site(windows: Sequence[Window], weights: Sequence[Floats], sites: int) -> Floats:
    """The weights summed as (site, period)."""
    sums = [np.bincount(w.readings.site, each, sites) for w, each in zip(windows, weights)]
    return np.column_stack(sums)
