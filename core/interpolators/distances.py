"""Squared distances from many places to all sites, a cache-sized block at a time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..parallel import map_tasks, single_threaded_blas

_PAIRS_IN_CACHE = 150_000
_FEWEST_ROWS = 64
_BLOCKS_PER_TASK = 8
_FEW_PLACES = 5_000
# A site is never at distance zero, so that 1/d² and ln d² need no special case.
_TOUCHING = 1e-28
# Above the rounding error of |a|² − 2ab + |b|², which therefore stays positive.
_ROUNDING = 4e-15


def for_each_block(
    work: Callable[[slice, Floats], None], coords: Floats, sites: Floats, unit: float
) -> None:
    """Call `work(rows, squared)` for all places. It may overwrite the (row, site) array."""
    centre = sites.mean(axis=0)
    sites = (sites - centre) / unit
    terms, step = site_terms(sites), max(_FEWEST_ROWS, _PAIRS_IN_CACHE // len(sites))

    def run(task: slice) -> None:
        places = (coords[task] - centre) / unit
        buffer = np.empty((len(sites), min(step, len(places))))
        for start in range(0, len(places), step):
            block = places[start : start + step]
            if len(coords) > _FEW_PLACES:
                squared = squared_distances(terms, block.T, buffer[:, : len(block)]).T
            else:
                squared = cdist(block, sites, "sqeuclidean") + _TOUCHING
            work(slice(task.start + start, task.start + start + len(block)), squared)

    with single_threaded_blas():
        in_chunks(run, len(coords), step * _BLOCKS_PER_TASK)


def site_terms(sites: Floats) -> Floats:
    """The sites' side of `squared_distances`. The last column is their squared length."""
    norms = np.einsum("ij,ij->i", sites, sites)
    return np.column_stack([-2 * sites, np.ones(len(sites)), norms * (1 + _ROUNDING) + _TOUCHING])


def squared_distances(terms: Floats, places: Floats, out: Floats | None = None) -> Floats:
    """(site, place) values from (axis, place) coordinates, by one matrix product.

    A distance is good to about seven digits of the site's distance from the origin.
    """
    stacked = np.ones((len(places) + 2, places.shape[1]))
    stacked[:-2] = places
    np.einsum("ij,ij->j", stacked[:-2], stacked[:-2], out=stacked[-2])
    return np.asarray(np.matmul(terms, stacked, out=out))


def in_chunks(work: Callable[[slice], None], count: int, size: int) -> None:
    """Call `work(rows)` for consecutive slices of `count` rows, in parallel."""
    map_tasks(lambda start: work(slice(start, start + size)), range(0, count, size))
