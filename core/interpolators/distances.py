"""Squared distances from many places to all sites, a cache-sized block at a time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..parallel import map_tasks, single_threaded_blas

_PAIRS_IN_CACHE = 100_000
_PAIRS_PER_TASK = 8_000_000
_FEW_PLACES = 5_000
# A site is never at distance zero, so that 1/d² and ln d² need no special case.
_TOUCHING = 1e-28
# Above the rounding error of |a|² − 2ab + |b|², which therefore stays positive.
_ROUNDING = 4e-15


def for_each_block(
    work: Callable[[slice, Floats], None],
    coords: Floats,
    sites: Floats,
    unit: float,
    least_rows: int = 16,
) -> None:
    """Call `work(rows, squared)` for all places. It may overwrite the (row, site) array.

    Distances are in `unit`s. For many places they come from one matrix product, good to about
    seven digits of the network's width.
    """
    centre = sites.mean(axis=0)
    sites = (sites - centre) / unit
    step = max(least_rows, _PAIRS_IN_CACHE // len(sites))
    per_task = step * max(1, _PAIRS_PER_TASK // (step * len(sites)))
    norms = np.einsum("ij,ij->i", sites, sites)
    right = np.vstack([-2 * sites.T, np.ones(len(sites)), norms * (1 + _ROUNDING) + _TOUCHING])

    def run(first: int) -> None:
        places = coords[first : first + per_task]
        left = np.ones((len(right), len(places)))
        left[:-2] = places.T
        left[:-2] -= centre[:, None]
        left[:-2] /= unit
        np.einsum("ij,ij->j", left[:-2], left[:-2], out=left[-2])
        buffer = np.empty((min(step, len(places)), len(sites)))
        for start in range(0, len(places), step):
            block = left[:, start : start + step].T
            squared = buffer[: len(block)]
            if len(coords) > _FEW_PLACES:
                np.matmul(block, right, out=squared)
            else:
                np.add(cdist(block[:, :-2], sites, "sqeuclidean"), _TOUCHING, out=squared)
            work(slice(first + start, first + start + len(block)), squared)

    with single_threaded_blas():
        map_tasks(run, range(0, len(coords), per_task))


def in_chunks(work: Callable[[slice], None], count: int, size: int) -> None:
    """Call `work(rows)` for consecutive slices of `count` rows, in parallel."""
    map_tasks(lambda start: work(slice(start, start + size)), range(0, count, size))
