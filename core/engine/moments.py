"""Weighted local moments: the one routine behind every local fit, search and prediction.

The moments of a block of places are one matrix product, of the weights with the sites' totals.
Blocks are compact, so each meets only the sites near it, and no n × n array is ever made.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Integers
from ..parallel import single_threaded_blas, stream_tasks, thread_count
from .kernels import Kernel
from .places import Block, Places
from .sites import Sites

EVERYWHERE = 1e30
"""A fixed bandwidth at which every weight is one."""

_MOMENTS_PER_TASK = 120_000
_PAIRS_WORTH_THREADS = 2_000_000

Finish = Callable[[Integers, Floats], Floats]


def local_moments(
    sites: Sites,
    values: Floats,
    kernel: Kernel,
    bandwidths: Floats,
    places: Places,
    finish: Finish,
    squared: bool = False,
) -> Floats:
    """Σ w · values at each place, for each of the ascending bandwidths, passed through `finish`.

    `values` has a row per training row. `finish` gets the indices of some places and their
    (value, bandwidth, place) sums, and returns an array whose last axis is those places. With
    `squared`, Σ w² · values follow Σ w · values along the first axis.
    """
    totals = sites.totals(values)
    blocks = places.blocks(sites, kernel, float(bandwidths[-1]))

    def task(group: list[Block]) -> tuple[Integers, Floats]:
        rows = np.concatenate([block.rows for block in group])
        sums = np.empty((totals.shape[1] * (1 + squared), len(bandwidths), len(rows)))
        end = 0
        for block in group:
            start, end = end, end + len(block.rows)
            _sum_block(block, totals, bandwidths, sums[..., start:end])
        return rows, finish(rows, sums)

    threads = len(places.coords) * len(sites) * len(bandwidths) > _PAIRS_WORTH_THREADS
    moments = max(totals.shape[1], 32) * len(bandwidths) * max(len(places.coords), 16 * len(blocks))
    tasks = min(max(-(-moments // _MOMENTS_PER_TASK), thread_count() * threads, 1), len(blocks))
    groups = [blocks[start::tasks] for start in range(tasks)]
    result = np.empty(0)
    with single_threaded_blas():
        for index, (rows, part) in enumerate(stream_tasks(task, groups, threads=threads)):
            if not index:
                result = np.empty((*part.shape[:-1], len(places.coords)))
            result[..., rows] = part
    return result


def _sum_block(block: Block, totals: Floats, bandwidths: Floats, sums: Floats) -> None:
    width, gathered = totals.shape[1], None
    for some, near, weights in block.weigh(bandwidths):
        if near is not gathered:
            gathered, nearby = near, totals.take(near, axis=0).T
        shape = (width, *weights.shape[:2])
        flat = weights.reshape(shape[1] * shape[2], len(near)).T
        sums[:width, some] = (nearby @ flat).reshape(shape)
        if len(sums) > width:
            sums[width:, some] = (nearby @ np.square(flat, out=flat)).reshape(shape)
