"""Weighted local moments: the one routine behind every local fit, search and prediction.

The moments of a block of places are one matrix product, of the weights with the sites' totals.
Blocks are compact, so each meets only the sites near it, and no n × n array is ever made.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Integers
from ..parallel import map_tasks
from ..progress import checkpoint
from .kernels import Kernel
from .sites import Sites, compact_blocks

EVERYWHERE = 1e30
"""A fixed bandwidth at which every weight is one."""

_LEFT_OUT = 1e200  # The squared distance to a site inside a buffer.
_FEW_SITES = 600  # Up to here, measuring to every site is quicker than asking a tree.
_WEIGHTS_IN_CACHE = 50_000
_WEIGHTS_PER_BLOCK = 1_000_000
_MOMENTS_PER_TASK = 150_000
_PAIRS_WORTH_THREADS = 2_000_000


@dataclass(frozen=True)
class Places:
    """Where moments are wanted."""

    coords: Floats
    ground: Floats | None = None
    """If given, each place ignores the sites that stand within `buffer` of this."""
    buffer: float = 0.0

    def take(self, rows: Integers) -> Places:
        """Some of the places."""
        ground = None if self.ground is None else self.ground[rows]
        return Places(self.coords[rows], ground, self.buffer)


def local_moments(
    sites: Sites,
    values: Floats,
    kernel: Kernel,
    bandwidths: Floats,
    places: Places,
    finish: Callable[[Integers, Floats], Floats],
    squared: bool = False,
) -> Floats:
    """Σ w · values at each place, for each of the ascending bandwidths, passed through `finish`.

    `values` has a row per training row. `finish` gets the indices of some places and their
    (value, bandwidth, place) sums, and returns an array whose last axis is those places. With
    `squared`, Σ w² · values follow Σ w · values along the first axis.
    """
    totals = sites.totals(values)
    width = totals.shape[1]
    blocks = split(sites, kernel, bandwidths[-1], places)

    def task(group: list[Integers]) -> tuple[Integers, Floats]:
        rows = np.concatenate(group)
        sums = np.empty((width * (1 + squared), len(bandwidths), len(rows)))
        end = 0
        for block in group:
            span = slice(end, end := end + len(block))
            gathered = None
            for some, near, weights in weigh(sites, kernel, bandwidths, places.take(block)):
                if near is not gathered:
                    gathered, nearby = near, totals[near].T
                shape = (width, *weights.shape[:2])
                flat = weights.reshape(shape[1] * shape[2], len(near)).T
                sums[:width, some, span] = (nearby @ flat).reshape(shape)
                if squared:
                    sums[width:, some, span] = (nearby @ np.square(flat, out=flat)).reshape(shape)
        return rows, finish(rows, sums)

    step = max(_MOMENTS_PER_TASK // (max(width, 32) * len(bandwidths) * len(blocks[0])), 1)
    groups = [blocks[start : start + step] for start in range(0, len(blocks), step)]
    parts = map_tasks(task, groups, threads=len(places.coords) * len(sites) > _PAIRS_WORTH_THREADS)
    result = np.empty((*parts[0][1].shape[:-1], len(places.coords)))
    for rows, part in parts:
        result[..., rows] = part
    return result


def split(sites: Sites, kernel: Kernel, bandwidth: float, places: Places) -> list[Integers]:
    """Blocks of places: large enough to be worth a call, small enough to share their sites."""
    size = max(128 * (len(places.coords) / len(sites)) ** 0.5, 4)
    if len(sites) <= 128:
        return compact_blocks(places.coords, int(np.clip(size, 128, 512)))
    if len(sites) > _FEW_SITES:
        met = min(neighbours_at(sites, kernel, bandwidth) * kernel.reach**2, len(sites))
        size = min(size, _WEIGHTS_PER_BLOCK / max(met, 1))
    return compact_blocks(places.coords, int(np.clip(size, 4, 512)))


def neighbours_at(sites: Sites, kernel: Kernel, bandwidth: float) -> float:
    """How many sites typically lie within h."""
    if kernel.adaptive:
        return bandwidth * sites.share
    return float(np.searchsorted(sites.spacing, bandwidth))


def weigh(
    sites: Sites, kernel: Kernel, bandwidths: Floats, block: Places
) -> Iterator[tuple[slice, Integers, Floats]]:
    """For a few bandwidths at a time: which, the sites in reach, and (bandwidth, place, site) w."""
    near, squared_distance, squared_h = _neighbourhood(sites, kernel, bandwidths, block)
    end, last_trimmed = len(bandwidths), np.inf
    while end:
        checkpoint()
        if len(near) > 64 and bandwidths[end - 1] < 0.75 * last_trimmed:
            last_trimmed = bandwidths[end - 1]
            in_reach = (squared_distance < kernel.reach**2 * squared_h[end - 1]).any(axis=0)
            if np.count_nonzero(in_reach) < 0.9 * len(near):
                near, squared_distance = near[in_reach], squared_distance.compress(in_reach, 1)
        some = slice(max(end - max(_WEIGHTS_IN_CACHE // (squared_distance.size + 1), 1), 0), end)
        yield some, near, kernel.weights(squared_distance, squared_h[some])
        end = some.start


def _neighbourhood(
    sites: Sites, kernel: Kernel, bandwidths: Floats, block: Places
) -> tuple[Integers, Floats, Floats]:
    """Sites that include all in reach, d² to them, and h² as (bandwidth, place, 1)."""
    if len(sites) <= _FEW_SITES and len(block.coords) <= 128:
        near = np.arange(len(sites))
        return near, *_measure(sites, near, kernel, bandwidths, block)
    centre = (block.coords.min(axis=0) + block.coords.max(axis=0)) / 2
    offset = cdist(centre[None], block.coords)[0]
    h = bandwidths[-1]
    if kernel.adaptive:
        h = sites.tree.query(centre, [_ranks(sites, bandwidths)[-1] + 1])[0][0] + offset.max()
    radius = (kernel.reach * h + offset.max()) * (1 + 1e-9)
    while True:
        near = np.array(sites.tree.query_ball_point(centre, radius), dtype=np.intp)
        squared_distance, squared_h = _measure(sites, near, kernel, bandwidths, block)
        if block.ground is None or not kernel.adaptive or len(near) == len(sites):
            return near, squared_distance, squared_h
        # A buffer pushes the k-th neighbour outwards, perhaps past the sites at hand.
        found = np.count_nonzero(squared_distance < _LEFT_OUT, axis=1).min()
        needed = (kernel.reach * np.sqrt(squared_h[-1, :, 0]) + offset).max()
        if found > _ranks(sites, bandwidths)[-1] and needed <= radius:
            return near, squared_distance, squared_h
        radius = max(1.5 * radius, needed)


def _measure(
    sites: Sites, near: Integers, kernel: Kernel, bandwidths: Floats, block: Places
) -> tuple[Floats, Floats]:
    squared_distance = cdist(block.coords, sites.coords[near], "sqeuclidean")
    if block.ground is not None:
        apart = cdist(block.ground, sites.ground[near], "sqeuclidean")
        squared_distance[apart <= block.buffer**2] = _LEFT_OUT
    if not kernel.adaptive:
        return squared_distance, np.square(bandwidths)[:, None, None]
    ranks = _ranks(sites, bandwidths)
    nearest = np.partition(squared_distance, ranks[-1])[:, : ranks[-1] + 1]
    if len(ranks) > 1:
        nearest.sort()
    squared_h = nearest[:, ranks].T
    if block.ground is not None and squared_h[-1].max() == _LEFT_OUT:
        squared_h = np.minimum(squared_h, nearest.max(1, where=nearest < _LEFT_OUT, initial=0.0))
    return squared_distance, np.maximum(squared_h, 1e-60)[..., None]


def _ranks(sites: Sites, bandwidths: Floats) -> Integers:
    return np.minimum(np.rint(bandwidths * sites.share).astype(np.intp), len(sites)) - 1
