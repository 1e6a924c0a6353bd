"""A bandwidth for each term of an additive model."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..arrays import Floats, Integers
from . import criteria
from .backfitting import Backfit, sites_for, term_at
from .minimising import Ladder, minimise, vertex
from .moments import local_moments
from .places import Places
from .regression import LocalRegression
from .search import bandwidth_ladder
from .sites import Sites

_MOST_ROUNDS = 12
_SETTLED = 0.1  # In units of AICc.
_ROUGHLY = 3e-4


@dataclass(frozen=True)
class Scales:
    """A back-fit at the chosen bandwidths, and the (term, bandwidth) scores that chose them."""

    backfit: Backfit
    coefficients: Floats
    tried: Floats
    scores: Floats


@dataclass(eq=False)
class MultiscaleSearch:
    """Alternates back-fitting with a search of each term's bandwidth on its partial residuals.

    One pass over the weights scores a bandwidth for every term at once.
    """

    regression: LocalRegression
    criterion: str
    buffer: float
    given: Floats
    """Each term's bandwidth, or NaN where it is to be searched."""

    def run(self) -> Scales:
        """From the widest bandwidths, downhill until no term gains by a change."""
        ladder = bandwidth_ladder(self.regression.sites, self.regression.kernel, 2)
        free = np.isnan(self.given)
        state = self._settle(np.where(free, ladder.rungs[-1], self.given), None)
        for round_ in range(_MOST_ROUNDS if free.any() else 0):
            state, gain = self._improve(state, ladder, free, first=round_ == 0)
            if round_ and gain < _SETTLED:
                break
        return self._polish(state, ladder, free) if free.any() else state

    def _improve(
        self, state: Scales, ladder: Ladder, free: Floats, first: bool
    ) -> tuple[Scales, float]:
        current = state.backfit.bandwidths
        scores = self._scores(state, ladder.rungs)
        best, lowest = np.transpose([vertex(ladder.rungs, curve) for curve in scores])
        best = np.rint(best) if ladder.whole else best
        moving = free & np.isfinite(lowest) & (np.abs(np.log(best / current)) > 0.05)
        if first and moving[0]:
            # Else every term would rush to explain the level's own pattern.
            moving[1:] = False
        before = self._overall(state)
        gains = [self._between(ladder, each, at) for each, at in zip(scores, current)] - np.where(
            moving, lowest, 0
        )
        while moving.any():
            moved = self._settle(np.where(moving, best, current), state)
            after = self._overall(moved)
            if after < before:
                return moved, before - after
            # Terms that all move at once can overshoot: keep the half that promised most.
            keenest = np.argsort(np.where(moving, -gains, np.inf))[: moving.sum() // 2]
            moving = np.isin(np.arange(len(free)), keenest)
        return state, 0.0

    def _polish(self, state: Scales, ladder: Ladder, free: Floats) -> Scales:
        current = state.backfit.bandwidths
        start = np.union1d(ladder.rungs, current)
        tried, scores = minimise(lambda some: self._scores(state, some), ladder, start, 2, 0.05)
        found = free & np.isfinite(scores.min(axis=1))
        moved = self._settle(np.where(found, tried[scores.argmin(axis=1)], current), state)
        best = min(state, moved, key=self._overall)
        return Scales(best.backfit, best.coefficients, tried, scores)

    def _settle(self, bandwidths: Floats, last: Scales | None) -> Scales:
        backfit = Backfit(self.regression, bandwidths, last.backfit.known if last else {})
        start = last.coefficients if last else None
        coefficients = backfit.solve(self.regression.target[:, None], start, _ROUGHLY)
        return Scales(backfit, coefficients, np.empty(0), np.empty((len(bandwidths), 0)))

    def _overall(self, state: Scales) -> float:
        """The whole model's criterion, with the terms' traces summed."""
        backfit, target = state.backfit, self.regression.target
        errors = target - (backfit.x * state.coefficients).sum(axis=0)[:, 0]
        if self.criterion == "cv":
            errors = (
                errors / np.prod(np.maximum(1 - backfit.x**2 / backfit.squares, 1e-9), axis=0)[:, 0]
            )
        elif self.criterion == "buffered":
            errors = target - self._held_out_parts(state).sum(axis=0)
        mean_square, trace = np.square(errors).mean(), backfit.traces().sum()
        return float(criteria.score(self.criterion, len(target), mean_square, trace))

    def _held_out_parts(self, state: Scales) -> Floats:
        parts = np.empty(state.coefficients.shape[:2])
        for bandwidth in state.backfit.known:
            terms = state.backfit.bandwidths == bandwidth
            sites = sites_for(self.regression, bandwidth)
            parts[terms] = self._held_out(state, sites, np.array([bandwidth]))[terms, 0]
        return parts

    def _scores(self, state: Scales, bandwidths: Floats) -> Floats:
        levels = groupby(bandwidths, lambda bandwidth: sites_for(self.regression, bandwidth))
        return np.hstack([self._level(state, sites, np.array([*some])) for sites, some in levels])

    def _level(self, state: Scales, sites: Sites, bandwidths: Floats) -> Floats:
        x = self.regression.design.T[:, None]
        partial = state.backfit.partial_residuals(state.coefficients)[:, None]
        squares, products = self._sums(state, sites, bandwidths, Places(self.regression.coords))
        share = x / np.maximum(squares, 1e-100)
        errors, leverage = partial - share * products, share * x
        if self.criterion == "cv":
            errors /= np.maximum(1 - leverage, 1e-9)
        elif self.criterion == "buffered":
            errors = partial - self._held_out(state, sites, bandwidths)
        traces = state.backfit.traces()
        trace = leverage.sum(axis=2) + (traces.sum() - traces)[:, None]
        return criteria.score(self.criterion, x.shape[2], np.square(errors).mean(axis=2), trace)

    def _held_out(self, state: Scales, sites: Sites, bandwidths: Floats) -> Floats:
        regression = self.regression
        places, x = Places(regression.coords, regression.ground, self.buffer), regression.design.T
        squares, products = self._sums(state, sites, bandwidths, places)
        means = state.coefficients.mean(axis=1, keepdims=True)
        return np.asarray(x[:, None] * term_at(x[:, None], squares, products, means))

    def _sums(
        self, state: Scales, sites: Sites, bandwidths: Floats, places: Places
    ) -> list[Floats]:
        """Σ w x² and Σ w x r, as (term, bandwidth, row)."""
        x, partial = self.regression.design, state.backfit.partial_residuals(state.coefficients)
        values, kernel = np.hstack([x**2, x * partial.T]), self.regression.kernel
        return np.split(local_moments(sites, values, kernel, bandwidths, places, _as_they_are), 2)

    @staticmethod
    def _between(ladder: Ladder, curve: Floats, bandwidth: float) -> float:
        return float(np.interp(bandwidth, ladder.rungs, np.minimum(curve, 1e30)))


def _as_they_are(_: Integers, sums: Floats) -> Floats:
    return sums


def credible_interval(tried: Floats, scores: Floats, level: float = 0.95) -> tuple[float, float]:
    """The range of the best bandwidths whose Akaike weights, exp(−Δ/2), sum to `level`."""
    near = np.flatnonzero(scores < scores.min() + 30)
    defined = np.flatnonzero(np.isfinite(scores))
    low, high = max(near[0] - 1, defined[0]), min(near[-1] + 1, defined[-1])
    grid = np.linspace(tried[low], tried[high], 2_000)
    weights = np.exp((scores.min() - np.interp(grid, tried[defined], scores[defined])) / 2)
    order = np.argsort(-weights)
    inside = grid[order[: np.searchsorted(weights[order].cumsum(), level * weights.sum()) + 1]]
    return float(inside.min()), float(inside.max())
