"""Spatial weights: who neighbours whom, as a sparse matrix of ones."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ..arrays import Floats


def nearest_neighbours(coords: Floats, count: int = 8) -> sparse.csr_matrix:
    """Each place's `count` nearest others, or all of them if there are fewer."""
    size = len(coords)
    count = min(count, size - 1)
    index = KDTree(coords).query(coords, count + 1)[1].reshape(size, -1)
    is_other = index != np.arange(size)[:, None]
    # Among many places at one spot, a place may not be in its own list.
    is_other[is_other.all(axis=1), -1] = False
    starts = np.arange(size + 1) * count
    return sparse.csr_matrix((np.ones(size * count), index[is_other], starts), shape=(size, size))


def row_standardised(neighbours: sparse.csr_matrix) -> sparse.csr_matrix:
    """Weights that sum to one in each row that has any."""
    counts = np.diff(neighbours.indptr)
    shares = np.repeat(1 / np.maximum(counts, 1), counts)
    return sparse.csr_matrix((shares, neighbours.indices, neighbours.indptr), neighbours.shape)
