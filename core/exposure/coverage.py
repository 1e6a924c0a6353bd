"""The exact share of each cell that a polygon covers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Outline:
    """A polygon's edges in a grid's pixel coordinates, turning one way round it and the other
    way round its holes.

    >>> triangle = Outline.of([np.array([[0, 0], [2, 0], [0, 2], [0, 0]])], [False])
    >>> triangle.coverage(0, 0, 2, 2)
    array([[1. , 0.5],
           [0.5, 0. ]])
    """

    starts: Floats
    ends: Floats

    @classmethod
    def of(cls, rings: Sequence[Floats], is_hole: Sequence[bool]) -> Outline:
        """From closed rings of (column, row), whichever way they turn."""
        turned = [
            ring if (cls(ring[:-1], ring[1:]).area > 0) != hole else ring[::-1]
            for ring, hole in zip(rings, is_hole)
        ]
        none = [np.empty((0, 2))]
        return cls(
            np.vstack([r[:-1] for r in turned] + none), np.vstack([r[1:] for r in turned] + none)
        )

    @property
    def area(self) -> float:
        """In cells."""
        return float((self.starts[:, 0] + self.ends[:, 0]) @ (self.ends - self.starts)[:, 1] / 2)

    @property
    def box(self) -> Floats:
        """The first column and row that it touches, and those after the last."""
        if not len(self.starts):
            return np.zeros(4)
        return np.append(np.floor(self.starts.min(axis=0)), np.ceil(self.starts.max(axis=0)))

    def coverage(self, column: int, row: int, width: int, height: int, split: int = 1) -> Floats:
        """The share inside of each cell of a window, with each cut into `split` × `split`.

        Each piece of an edge adds its height to all that lies to its right (Green's theorem).
        """
        size = np.array([width, height]) * split
        starts, ends = ((each - (column, row)) * split for each in (self.starts, self.ends))
        low, high = np.minimum(starts, ends), np.maximum(starts, ends)
        matters = (high[:, 1] > 0) & (low < size).all(axis=1)
        starts, ends = (each.clip(0, size) for each in _cut(starts[matters], ends[matters], size))
        middle, rise = (starts + ends) / 2, (starts - ends)[:, 1]
        cell = np.minimum(middle.astype(int), size - (0, 1))
        index, beyond = cell[:, 1] * (size[0] + 2) + cell[:, 0], middle[:, 0] - cell[:, 0]
        steps = np.bincount(
            np.append(index, index + 1),
            np.append(rise * (1 - beyond), rise * beyond),
            size[1] * (size[0] + 2),
        )
        shares = steps.reshape(size[1], -1)[:, :-2].cumsum(axis=1)
        return np.where(shares > _ROUNDING, np.minimum(shares, 1), 0.0)


def _cut(starts: Floats, ends: Floats, size: Floats) -> tuple[Floats, Floats]:
    """The edges in pieces that cross none of the window's grid lines."""
    every = np.arange(len(starts))
    edges, along = [every, every], [np.zeros(len(starts)), np.ones(len(starts))]
    for start, end, lines in zip(starts.T, ends.T, size):
        first = np.maximum(np.floor(np.minimum(start, end)) + 1, 0)
        last = np.minimum(np.ceil(np.maximum(start, end)) - 1, lines)
        count = np.maximum(last - first + 1, 0).astype(int)
        edge = np.repeat(every, count)
        line = first[edge] + np.arange(len(edge)) - (np.cumsum(count) - count)[edge]
        edges.append(edge)
        along.append((line - start[edge]) / (end - start)[edge])
    edge, share = np.concatenate(edges), np.concatenate(along)
    order = np.lexsort((share, edge))
    edge, share = edge[order], share[order]
    points = starts[edge] + share[:, None] * (ends - starts)[edge]
    joined = edge[1:] == edge[:-1]
    return points[:-1][joined], points[1:][joined]
