"""A bandwidth for each term of an additive model."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from ..arrays import Booleans, Floats
from . import criteria
from .backfitting import Backfit, sites_for, term_at
from .minimising import Ladder, minimise, vertex
from .moments import local_moments
from .places import Places
from .regression import LocalRegression
from .search import bandwidth_ladder
from .sites import Sites

_MOST_ROUNDS = 12
_SETTLED = 0.3  # In units of AICc.
_ROUGHLY, _FINELY = 3e-4, 1e-10
_WIDENING = 1.3
_LEAST_MOVE = 0.05


@dataclass(eq=False)
class Scales:
    """A back-fit at some bandwidths, and the (term, bandwidth) scores that chose them."""

    backfit: Backfit
    coefficients: Floats
    parts: Floats
    """Each term's βⱼxⱼ as the criterion sees it: held out if that is buffered."""
    is_sound: bool
    """Whether it converged, unsaturated, and without huge terms that cancel each other."""
    score: float = np.inf
    tried: Floats = field(default_factory=lambda: np.empty(0))
    scores: Floats = field(default_factory=lambda: np.empty((0, 0)))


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

    def __post_init__(self) -> None:
        # For each term, the bandwidth under which the fit has proved unsound.
        self._narrowest = np.zeros((len(self.given), 1))

    def run(self) -> Scales:
        """From the widest bandwidths, downhill until no term gains by a change."""
        if not self._free.any():
            return self._settle(self.given, None, _FINELY)
        state = self._settle(np.where(self._free, self._ladder.rungs[-1], self.given), None)
        for round_ in range(_MOST_ROUNDS):
            scores = self._scores(state, self._ladder.rungs)
            # Unless the level moves first, every term rushes to explain its pattern.
            level_first = round_ == 0 and self._free[0]
            moving = np.arange(len(scores)) == 0 if level_first else self._free
            moved = self._moved(state, self._ladder.rungs, scores, moving, _LEAST_MOVE)
            if not level_first and not moved.score < state.score - _SETTLED:
                break
            state = moved
        return self._finished(self._polished(state, scores))

    def _finished(self, rough: Scales) -> Scales:
        """Converged in full, at wider bandwidths if that shows the fit to be unsound."""
        bandwidths, widest = rough.backfit.bandwidths, self._ladder.rungs[-1]
        state = self._settle(bandwidths, rough, _FINELY)
        while not state.is_sound and (bandwidths[self._free] < widest).any():
            wider = (
                np.ceil(bandwidths * _WIDENING) if self._ladder.whole else bandwidths * _WIDENING
            )
            bandwidths = np.where(self._free, np.minimum(wider, widest), bandwidths)
            state = self._settle(bandwidths, rough, _FINELY)
        state.tried, state.scores = rough.tried, rough.scores
        return state

    def _moved(
        self, state: Scales, tried: Floats, scores: Floats, moving: Booleans, least: float
    ) -> Scales:
        """With the moving terms at their best bandwidths, or as many as do not overshoot."""
        current, most = state.backfit.bandwidths, len(scores)
        while True:
            allowed = np.where(tried >= self._narrowest, scores, np.inf)
            best, lowest = np.transpose([vertex(tried, curve) for curve in allowed])
            best = np.rint(best) if self._ladder.whole else best
            gains = moving & np.isfinite(lowest) & (np.abs(np.log(best / current)) > least)
            keenest = [term for term in lowest.argsort() if gains[term]][:most]
            if not keenest:
                return state
            bandwidths = current.copy()
            bandwidths[keenest] = best[keenest]
            moved = self._settle(bandwidths, state)
            if moved.score < state.score:
                return moved
            blamed = [term for term in keenest if len(keenest) == 1 or best[term] < current.min()]
            if blamed and not moved.is_sound:
                self._narrowest[blamed, 0] = _WIDENING * best[blamed]
            else:
                most = len(keenest) // 2

    def _polished(self, state: Scales, coarse: Floats) -> Scales:
        def measure(some: Floats) -> Floats:
            scores = coarse if some is self._ladder.rungs else self._scores(state, some)
            return np.where(some >= self._narrowest, scores, np.inf)

        tried, scores = minimise(measure, self._ladder, self._ladder.rungs, 2, enough=0.05)
        moved = self._moved(state, tried, scores, self._free, 0.0)
        moved.tried, moved.scores = tried, np.where(self._free[:, None], scores, np.inf)
        return moved

    def _settle(
        self, bandwidths: Floats, last: Scales | None, tolerance: float = _ROUGHLY
    ) -> Scales:
        backfit = Backfit(self.regression, bandwidths, last.backfit.known if last else {})
        target = self.regression.target
        start = last.coefficients if last and last.is_sound else None
        coefficients, converged = backfit.solve(target[:, None], start, tolerance)
        parts = (backfit.x * coefficients)[..., 0]
        unsaturated = criteria.score(
            "aicc", len(target), np.ones(1), np.array(backfit.rough_trace())
        )
        is_sound = converged and np.isfinite(unsaturated[0]) and self._is_moderate(parts)
        state = Scales(backfit, coefficients, parts, bool(is_sound))
        if not is_sound:
            return state
        if self.criterion == "buffered" and self._free.any():
            for bandwidth in backfit.known:
                sites, terms = sites_for(self.regression, bandwidth), bandwidths == bandwidth
                state.parts[terms] = self._held_out(state, sites, np.array([bandwidth]))[terms, 0]
        errors = target - state.parts.sum(axis=0)
        state.score = float(self._criterion(errors, backfit.slack.prod(axis=0)))
        return state

    def _is_moderate(self, parts: Floats) -> bool:
        """Whether the terms are of the size of the target, or of those of the global fit."""
        usual = self._global_parts
        largest = max(np.abs(usual).max(), np.abs(self.regression.target).max())
        squares = max(np.square(usual).sum(), np.square(self.regression.target).sum())
        return bool(np.abs(parts).max() <= 3 * largest and np.square(parts).sum() <= 10 * squares)

    @cached_property
    def _global_parts(self) -> Floats:
        design, target = self.regression.design, self.regression.target
        return np.asarray(design * np.linalg.solve(design.T @ design, design.T @ target))

    def _criterion(self, errors: Floats, slack: Floats) -> Floats:
        rows = errors.shape[-1]
        if self.criterion == "cv":
            errors = errors / np.maximum(slack, 1e-9)
        mean_square = np.einsum("...i,...i->...", errors, errors) / rows
        return criteria.score(self.criterion, rows, mean_square, rows - slack.sum(axis=-1))

    def _scores(self, state: Scales, bandwidths: Floats) -> Floats:
        levels = groupby(bandwidths, lambda bandwidth: sites_for(self.regression, bandwidth))
        return np.hstack([self._level(state, sites, np.array([*some])) for sites, some in levels])

    def _level(self, state: Scales, sites: Sites, bandwidths: Floats) -> Floats:
        """The whole model's criterion, with one term at a time smoothed at other bandwidths."""
        x, slack = self.regression.design.T[:, None], state.backfit.slack
        squares, products = self._sums(state, sites, bandwidths, self._rows)
        share = x / np.maximum(squares, 1e-100)
        buffered = self.criterion == "buffered"
        parts = self._held_out(state, sites, bandwidths) if buffered else share * products
        unexplained = self.regression.target - state.parts.sum(axis=0) + state.parts
        others = slack.prod(axis=0) / slack
        return self._criterion(unexplained[:, None] - parts, others[:, None] * (1 - share * x))

    def _held_out(self, state: Scales, sites: Sites, bandwidths: Floats) -> Floats:
        x = self.regression.design.T[:, None]
        squares, products = self._sums(state, sites, bandwidths, self._buffered_rows)
        means = state.coefficients.mean(axis=1, keepdims=True)
        return np.asarray(x * term_at(x, squares, products, means))

    def _sums(self, state: Scales, sites: Sites, bandwidths: Floats, at: Places) -> list[Floats]:
        """Σ w x² and Σ w x r, as (term, bandwidth, row)."""
        x, partial = self.regression.design, state.backfit.partial_residuals(state.coefficients)
        values, kernel = np.hstack([x**2, x * partial.T]), self.regression.kernel
        return np.split(local_moments(sites, values, kernel, bandwidths, at, lambda _, s: s), 2)

    @cached_property
    def _free(self) -> Booleans:
        return np.isnan(self.given)

    @cached_property
    def _ladder(self) -> Ladder:
        return bandwidth_ladder(self.regression.sites, self.regression.kernel, 2)

    @cached_property
    def _rows(self) -> Places:
        return Places(self.regression.coords, remember=True)

    @cached_property
    def _buffered_rows(self) -> Places:
        return Places(self.regression.coords, self.regression.ground, self.buffer, remember=True)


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
