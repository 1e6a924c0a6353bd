"""A kernel between very many places and all sites, without visiting every pair.

Places are sorted into small boxes. Across a box, the kernel of a distant site is so smooth that a
polynomial gives it to about seven digits, and all distant sites share the polynomial's terms. So a
place costs its box's few near sites plus those terms, however many sites there are.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..observations import geometry
from ..parallel import map_tasks, single_threaded_blas
from .distances import for_each_block, site_terms, squared_distances

Kernel = Callable[[Floats], Floats]
"""Of squared distances, which it may overwrite."""

_FEWEST_PLACES = 20_000
_FEWEST_SITES = 80
_PLACES_PER_BOX = 4_000
_MOST_BOXES_ACROSS = 255
_VALUES_AT_ONCE = 2_000_000
_NEAR = 3.0
"""A site is near a box if it is within this many times the box's radius of its centre."""
_DEGREE = 10
_TERMS = (_DEGREE + 1) * (_DEGREE + 2) // 2


@dataclass(frozen=True)
class Block:
    """The kernel K between all sites and some places."""

    rows: slice | Integers
    features: Floats
    """(feature, place): K itself, or the polynomial's terms and then K of the `near` sites."""
    near: Integers | None = None
    polynomials: Floats | None = None
    """(site, term) coefficients, which are zero for the near sites."""

    def times(self, matrix: Floats) -> Floats:
        """matrixᵀ K, for a (site, column) matrix."""
        factors = self._on_features(matrix)
        if len(factors) <= 2:
            # BLAS is quicker with a vector at a time than with so thin a matrix.
            return np.array([row @ self.features for row in factors])
        return np.asarray(factors @ self.features)

    def squared_norms(self, matrix: Floats) -> Floats:
        """The column sums of `times(matrix)` squared."""
        factors = self._on_features(matrix)
        if len(factors) > 1.5 * len(self.features):
            gram = factors.T @ factors
            return np.asarray(np.einsum("ij,ij->j", gram @ self.features, self.features))
        products = factors @ self.features
        return np.asarray(np.einsum("ij,ij->j", products, products))

    def _on_features(self, matrix: Floats) -> Floats:
        if self.polynomials is None:
            return matrix.T
        return np.vstack([self.polynomials.T @ matrix, matrix[self.near]]).T


def for_each_kernel_block(
    work: Callable[[Block], None],
    kernel: Kernel,
    coords: Floats,
    sites: Floats,
    unit: float,
    *,
    is_smooth: bool,
) -> None:
    """Call `work`, from several threads, on blocks that cover the places."""
    is_worth_it = is_smooth and len(coords) >= _FEWEST_PLACES and len(sites) >= _FEWEST_SITES
    chart = _Chart.of(coords) if is_worth_it else None
    if chart is None:
        for_each_block(lambda rows, u: work(Block(rows, kernel(u).T)), coords, sites, unit)
        return

    def run(rows: Integers) -> None:
        places = np.ascontiguousarray(coords.take(rows, axis=0).T)
        plane = places[chart.axes]
        low, high = plane.min(axis=1), plane.max(axis=1)
        middle, half = (low + high) / 2, np.maximum((high - low) / 2, 1e-9 * unit)
        nodes = chart.lift(middle + half * _NODES.T)
        centre = nodes.mean(axis=0)
        nodes, around = (nodes - centre) / unit, (sites - centre) / unit
        terms = site_terms(around)
        near = np.flatnonzero(terms[:, -1] < _NEAR**2 * (nodes**2).sum(axis=1).max())
        polynomials = kernel(squared_distances(terms, nodes.T)) @ _FROM_NODES
        polynomials[near] = 0.0
        plane -= middle[:, None]
        plane /= half[:, None]
        places -= centre[:, None]
        places /= unit
        step = max(1, _VALUES_AT_ONCE // (_TERMS + len(near)))
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            features = np.empty((_TERMS + len(near), len(rows[part])))
            _monomials(plane[:, part], features)
            of_near = features[_TERMS:]
            of_near[:] = kernel(squared_distances(terms[near], places[:, part], of_near))
            work(Block(rows[part], features, near, polynomials))

    with single_threaded_blas():
        map_tasks(run, _boxes(*(coords[:, axis] for axis in chart.axes)))


@dataclass(frozen=True)
class _Chart:
    """Two of the coordinates. On the Earth, the third follows from them and from its sign."""

    axes: list[int]
    third: int | None = None
    sign: float = 1.0

    @classmethod
    def of(cls, coords: Floats) -> _Chart | None:
        """None where the places reach too far round the Earth, or are not on it."""
        if coords.shape[1] == 2:
            return cls([0, 1])
        sample = coords[:: len(coords) // 97]
        third = int(np.abs(sample.mean(axis=0)).argmax())
        chart = cls([x for x in range(3) if x != third], third, np.sign(sample[0, third]))
        faces_us = (coords[:, third] * chart.sign).min() > 0.3 * geometry.SEMI_AXES[third]
        is_on_earth = np.abs(chart.lift(sample[:, chart.axes]) - sample).max() < 1e-3
        return chart if faces_us and is_on_earth else None

    def lift(self, plane: Floats) -> Floats:
        if self.third is None:
            return plane
        rest = np.maximum(1 - ((plane / geometry.SEMI_AXES[self.axes]) ** 2).sum(axis=1), 0.0)
        return np.insert(
            plane, self.third, self.sign * geometry.SEMI_AXES[self.third] * rest**0.5, 1
        )


def _boxes(across: Floats, up: Floats) -> list[Integers]:
    """The places in each square of a grid."""
    across, up = across - across.min(), up - up.min()
    width, height = across.max(), up.max()
    side = np.sqrt(width * height * _PLACES_PER_BOX / len(across))
    per_unit = 1 / (max(side, max(width, height) / _MOST_BOXES_ACROSS) * (1 + 1e-9) or 1.0)
    # Sixteen bits, which NumPy sorts in linear time.
    box = (across * per_unit).astype(np.uint16) << 8 | (up * per_unit).astype(np.uint16)
    order = np.argsort(box, kind="stable")
    ordered = box[order]
    return np.split(order, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1)


def _monomials(plane: Floats, out: Floats) -> Floats:
    """Fill the first rows with 1; x, y; x², xy, y²; ..."""
    out[0] = 1.0
    for degree in range(1, _DEGREE + 1):
        start = degree * (degree + 1) // 2
        np.multiply(out[start - degree : start], plane[0], out=out[start : start + degree])
        np.multiply(out[start - 1], plane[1], out=out[start + degree])
    return out


_CHEBYSHEV = np.cos(np.pi * np.arange(_DEGREE + 1) / _DEGREE)
_NODES = np.array(np.meshgrid(_CHEBYSHEV, _CHEBYSHEV)).reshape(2, -1)
_FROM_NODES = np.linalg.pinv(_monomials(_NODES, np.empty((_TERMS, _NODES.shape[1]))))
