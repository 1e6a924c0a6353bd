"""Traces and standard errors of an additive model, whose coefficients are βⱼ = Rⱼ y."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from ..arrays import Floats
from ..observations import geometry
from ..parallel import map_tasks, single_threaded_blas, stream_tasks
from .backfitting import EXACT_ROWS, Backfit, sites_for
from .inference import condition_number
from .moments import local_moments
from .places import Places

_EXACT_NUMBERS = 100_000_000
_RIDGE = 1e-8
_COLUMNS_AT_ONCE = 1_000
_PROBES, _PROBES_AT_ONCE = 192, 24


@dataclass(frozen=True)
class Operators:
    """What inference needs of each Rⱼ, as (term, row)."""

    influence: Floats
    """xⱼ times the diagonal of Rⱼ. A term's sum is its effective number of parameters."""
    variances: Floats
    """The diagonal of RⱼRⱼᵀ, and last that of the combination of terms that was asked for."""
    is_exact: bool


def operators(backfit: Backfit, combination: Floats) -> Operators:
    """Exact for up to a few thousand rows; past that, estimated from random targets."""
    terms, rows, _ = backfit.x.shape
    is_small = rows <= EXACT_ROWS and terms * rows**2 <= _EXACT_NUMBERS
    with single_threaded_blas():
        return (exact if is_small else estimated)(backfit, combination)


def exact(backfit: Backfit, combination: Floats) -> Operators:
    """Without iteration, from one n × n solve per term.

    With e the residuals, a term's equation is βⱼ = Pⱼβⱼ + Cⱼe, so βⱼ = Qⱼe for Qⱼ = (I − Pⱼ)⁻¹Cⱼ.
    Then y = (I + Σ xⱼQⱼ) e gives e, and so Rⱼ. A constant βⱼ passes through Pⱼ unchanged, which
    a tiny ridge makes up for.
    """
    x = backfit.x
    terms, rows, _ = x.shape
    threads = rows > 200

    def from_residuals(term: int) -> Floats:
        weights = backfit.smoothers[term].dense()
        weights *= x[term].T
        weights /= backfit.squares[term]
        matrix = weights * -x[term].T
        matrix.flat[:: rows + 1] += 1 + _RIDGE
        return _solve(matrix, weights)

    maps = map_tasks(from_residuals, range(terms), threads=threads)
    total = np.eye(rows)
    for term in range(terms):
        total += x[term] * maps[term]
    to_residuals = _solve(total, np.eye(rows))
    influence, variances = np.empty((terms, rows)), np.empty((terms + 1, rows))

    def finish(some: slice) -> None:
        combined = np.zeros((len(total[some]), rows))
        for term in range(terms):
            operator = maps[term][some] @ to_residuals
            influence[term, some] = x[term, some, 0] * operator.diagonal(some.start)
            variances[term, some] = np.einsum("ij,ij->i", operator, operator)
            combined += combination[term] * operator
        variances[-1, some] = np.einsum("ij,ij->i", combined, combined)

    map_tasks(finish, _pieces(rows, 256), threads=threads)
    return Operators(influence, variances, True)


def estimated(backfit: Backfit, combination: Floats) -> Operators:
    """By back-fitting targets of random signs.

    Each term's smoother taken alone is known exactly, and is run on the same targets. Only what
    the other terms change in it is estimated, which takes away most of the noise. Most of the rest
    lies in a term's broadest patterns, so their part of its trace is solved for directly.
    """
    x, regression = backfit.x, backfit.regression
    terms, rows, _ = x.shape
    order, rough = np.lexsort([regression.target, regression.sites.of_row]), backfit.rough()
    broad = _broad_patterns(backfit)

    def solved(targets: Floats) -> tuple[Floats, Floats]:
        alone = np.array([w @ (each * targets) for w, each in zip(rough.smoothers, x)])
        alone /= rough.squares
        return rough.solve(targets, alone, 1e-4)[0], alone

    def broad_shift(term: int) -> Floats:
        together, alone = solved(broad[term] * rows**0.5)
        return np.asarray(
            (broad[term] * x[term] * (together - alone)[term]).sum(axis=1) / rows**0.5
        )

    def probe(seed: int) -> Floats:
        signs = np.empty((rows, _PROBES_AT_ONCE))
        signs[order] = np.random.default_rng(seed).choice([-1.0, 1.0], signs.shape)
        together, alone = solved(signs)
        combined = np.tensordot(combination, together, 1)[None]
        shift = (signs - broad @ (broad.swapaxes(1, 2) @ signs)) * x * (together - alone)
        products = [shift, together**2, alone**2, together * alone, combined**2]
        return np.concatenate([each.sum(axis=2) for each in products]) / _PROBES

    sums = sum(stream_tasks(probe, range(_PROBES // _PROBES_AT_ONCE)), np.zeros((1, 1)))
    shift, together, alone, crossed, combined = np.split(sums, terms * np.arange(1, 5))
    shift += map_tasks(broad_shift, range(terms))
    known = np.array([_variance_alone(backfit, term) for term in range(terms)])
    # The known smoother's luck with these targets is the term's too, as far as the two are alike.
    alone = np.maximum(alone, 1e-150)
    variances = together * (known / alone) ** (crossed**2 / (alone * np.maximum(together, 1e-150)))
    combined *= (combination**2 @ variances) / (combination**2 @ together)
    variances = np.vstack([variances, combined])
    return Operators((x**2 / backfit.squares)[..., 0] + shift, variances, False)


def condition_numbers(backfit: Backfit) -> Floats:
    """At each row, Belsley's number for the design with each column weighted by its own kernel."""
    x = backfit.regression.design
    rows, terms = x.shape
    weights = {bandwidth: smoother.dense() for bandwidth, smoother in backfit.known.items()}
    products = np.empty((terms, terms, rows))

    def multiply(pair: tuple[float, float]) -> None:
        first, second = np.nonzero(np.outer(*(backfit.bandwidths == each for each in pair)))
        sums = (weights[pair[0]] * weights[pair[1]]) @ (x[:, first] * x[:, second])
        products[first, second] = products[second, first] = sums.T

    with single_threaded_blas():
        map_tasks(multiply, list(combinations_with_replacement(weights, 2)), threads=rows > 500)
    return condition_number(products, np.eye(terms))


def _broad_patterns(backfit: Backfit) -> Floats:
    """As (term, row, pattern): an orthonormal basis of xⱼ times any quadratic surface."""
    plane = geometry.flatten(backfit.regression.coords)
    u, v = plane.T / (np.abs(plane).max() or 1.0)
    surfaces = np.column_stack([np.ones(len(u)), u, v, u * u, u * v, v * v])
    return np.asarray(np.linalg.qr(backfit.x * surfaces)[0])


def _variance_alone(backfit: Backfit, term: int) -> Floats:
    regression, bandwidth = backfit.regression, backfit.bandwidths[term]
    return local_moments(
        sites_for(regression, bandwidth),
        backfit.x[term] ** 2,
        regression.kernel,
        np.array([bandwidth]),
        Places(regression.coords),
        lambda _, sums: sums[1, 0] / np.maximum(sums[0, 0], 1e-100) ** 2,
        squared=True,
    )


def _pieces(count: int, most: int) -> list[slice]:
    size = -(-count // -(-count // most))
    return [slice(start, start + size) for start in range(0, count, size)]


def _solve(matrix: Floats, columns: Floats) -> Floats:
    """matrix⁻¹ columns, in pieces between which the work can be cancelled."""
    # LAPACK reads by columns, so the transpose is what it takes without a copy.
    factors = lu_factor(matrix.T, overwrite_a=True, check_finite=False)

    def solve(some: slice) -> None:
        columns[:, some] = lu_solve(factors, columns[:, some], trans=1, check_finite=False)

    # One piece at a time: SciPy's wrapper shifts the pivots in place, which threads cannot share.
    map_tasks(solve, _pieces(len(matrix), _COLUMNS_AT_ONCE), threads=False)
    return columns
