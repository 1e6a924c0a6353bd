"""Choosing a covariance by its likelihood on blocks of readings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas, lapack
from scipy.optimize import minimize

from ..arrays import Floats, Integers
from ..progress import checkpoint
from .covariance import Covariance
from .locations import Locations, OwnPairs
from .triangular import cholesky

TAIL_DEGREES = 8.0
"""Blocks are multivariate Student's t, so that a few wild days do not set the covariance."""

_STEPS = 25
_NUGGET_SPREAD = 1.0
_FURTHEST_FROM_PRIOR = 5.0


@dataclass
class Block:
    """Readings that are taken as independent of those in other blocks."""

    readings: Locations
    values: Floats
    noise: Floats

    def __post_init__(self) -> None:
        self.pairs = OwnPairs(self.readings)


def tune(guess: Covariance, blocks: Sequence[Block]) -> Covariance:
    """The most probable covariance, under log-normal priors centred on `guess`."""
    centre = np.concatenate([*(term.logs for term in guess.terms), [np.log(guess.nugget)]])
    spread = np.concatenate([*(term.prior_spread() for term in guess.terms), [_NUGGET_SPREAD]])
    ends = np.cumsum([len(term.logs) for term in guess.terms])

    def covariance_at(scores: Floats) -> Covariance:
        *logs, nugget = np.split(centre + spread * scores, ends)
        terms = tuple(replace(term, logs=own) for term, own in zip(guess.terms, logs))
        return replace(guess, terms=terms, nugget=float(np.exp(nugget[0])))

    def objective(scores: Floats) -> tuple[float, Floats]:
        covariance = covariance_at(scores)
        costs, slopes = zip(*(block_cost(covariance, block) for block in blocks))
        return sum(costs) + scores @ scores / 2, sum(slopes) * spread + scores

    best = minimize(
        objective,
        np.zeros(len(centre)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-_FURTHEST_FROM_PRIOR, _FURTHEST_FROM_PRIOR)] * len(centre),
        options={"maxiter": _STEPS, "maxfun": _STEPS + 5, "maxcor": _STEPS},
    )
    return covariance_at(best.x)


def block_cost(covariance: Covariance, block: Block) -> tuple[float, Floats]:
    """Minus the log-likelihood, and its gradient in the terms' `logs` and then ln nugget."""
    checkpoint()
    pairs = block.pairs
    parts = [term.evaluate(pairs) for term in covariance.terms]
    matrix = pairs.upper(np.asarray(sum((values for values, _ in parts), covariance.constant)))
    factor = cholesky(matrix, covariance.nugget + block.noise)
    half_log_determinant = np.log(factor.diagonal()).sum()
    solved = lapack.dpotrs(factor, block.values, lower=True)[0]
    misfit, degrees = solved @ block.values, TAIL_DEGREES + len(solved)
    cost = half_log_determinant + degrees / 2 * np.log1p(misfit / TAIL_DEGREES)
    # Rasmussen and Williams, Gaussian Processes for Machine Learning, Eq. 5.9, for Student's t.
    inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    inverse = blas.dsyr(
        -degrees / (TAIL_DEGREES + misfit), solved, lower=True, a=inverse, overwrite_a=True
    )
    weights = pairs.flat(inverse.T) * pairs.share
    slopes = [
        term.gradient(pairs, weights * values, own_factor)
        for term, (values, own_factor) in zip(covariance.terms, parts)
    ]
    return float(cost), np.concatenate([*slopes, [inverse.trace() * covariance.nugget / 2]])


def tiles(coords: Floats, rows: Integers, size: int) -> list[Integers]:
    """The rows, halved along their longest axis until no part has more than `size`."""
    if len(rows) <= size:
        return [rows]

    along = coords[rows, np.ptp(coords[rows], axis=0).argmax()]
    halves = np.array_split(rows[np.argsort(along, kind="stable")], 2)
    return [tile for half in halves for tile in tiles(coords, half, size)]


def spaced(count: int, most: int) -> Integers:
    """At most `most` evenly spaced indices below `count`."""
    wanted = min(count, most)
    return ((np.arange(wanted) + 0.5) * count / wanted).astype(int)
