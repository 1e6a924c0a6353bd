"""Which rows are held out together."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..arrays import Floats, Integers
from ..errors import AirshedError, check_choice
from ..observations import Observations, geometry

SCHEMES = ("stations", "blocks", "periods", "rows")
CITY_METRES = 40_000.0

_LINKS_PER_SITE = 64


def assign_folds(
    observations: Observations,
    scheme: str = "stations",
    count: int = 10,
    *,
    seed: int = 0,
    block_distance: float = CITY_METRES,
) -> Integers:
    """A fold for each row, whatever the order of the rows.

    `blocks` holds out together all stations linked by steps of at most `block_distance`. `rows`
    leaves a station's other rows in the training set, so it is no measure of a map.
    """
    check_choice("SCHEME", scheme, SCHEMES)
    if count < 2:
        raise AirshedError(f"FOLDS must be at least 2; it is {count}.")
    if scheme == "blocks":
        groups = _blocks(observations, block_distance, count)
    else:
        time, station = observations.elapsed(), observations.station
        keys = {
            "stations": [station],
            "periods": [time],
            "rows": [station, time, observations.target],
        }
        groups = geometry.distinct(np.column_stack(keys[scheme]))[1]
    sizes = np.bincount(groups)
    if len(sizes) < 2:
        raise AirshedError(f"Holding out {scheme} needs at least two of them; there is one.")
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold_of_group = np.empty(len(sizes), dtype=np.int64)
    if scheme == "blocks":
        load = np.zeros(min(count, len(sizes)))
        for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
            fold_of_group[group] = load.argmin()
            load[fold_of_group[group]] += sizes[group]
    else:
        fold_of_group[shuffled] = np.arange(len(sizes)) % count
    return np.asarray(fold_of_group[groups])


def _blocks(observations: Observations, distance: float, folds: int) -> Integers:
    _, first, station = np.unique(observations.station, return_index=True, return_inverse=True)
    sites = observations.coords[first]
    count = len(sites)
    _, near = KDTree(sites).query(sites, k=_LINKS_PER_SITE, distance_upper_bound=distance)
    origin, column = np.nonzero(near < count)
    links = coo_matrix((np.ones(len(origin)), (origin, near[origin, column])), (count, count))
    block = connected_components(links, directed=False)[1]
    # Where stations are dense, the links join a whole country into one block.
    largest_allowed = max(count // min(folds, 3), 1)
    while (sizes := np.bincount(block)).max() > largest_allowed:
        members = np.flatnonzero(block == sizes.argmax())
        block[members[_far_half(sites[members])]] = len(sizes)
    return np.asarray(block[station])


def _far_half(sites: Floats) -> Integers:
    plane = geometry.flatten(sites)
    along = plane[:, np.ptp(plane, axis=0).argmax()]
    return np.argsort(along, kind="stable")[len(sites) // 2 :]
