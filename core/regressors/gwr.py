"""Geographically weighted regression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..arrays import Floats
from ..engine import Search
from ..engine.additions import addition_scores
from ..observations import Observations
from .local import LocalModel


@dataclass(eq=False)
class GWR(LocalModel):
    """y = β₀(u) + Σ βⱼ(u) xⱼ + ε, fitted at each place u to the rows around it.

    `bandwidth` is a number of stations if `adaptive`, else metres. If it is `None`, the one that
    is best by `criterion` is searched for: `aicc`, `aic`, `bic`, `cv` or, for a map, `buffered`.

    >>> from airshed.core.observations import from_arrays
    >>> rng = np.random.default_rng(0)
    >>> xy, aod = rng.uniform(0, 1e5, (200, 2)), rng.uniform(0, 1, 200)
    >>> slope = 20 + xy[:, 0] / 2500
    >>> stations = from_arrays(xy, 5 + slope * aod + rng.normal(size=200), {"aod": aod})
    >>> found = GWR().fit(stations).summary().columns["b_aod"]
    >>> bool(np.corrcoef(found, slope)[0, 1] > 0.95)
    True
    """

    title: ClassVar[str] = "Geographically weighted regression"

    def _coords(self, places: Observations) -> Floats:
        return places.coords

    def refitted(self, observations: Observations) -> GWR:
        """A copy fitted with other predictors, whose search goes downhill from this bandwidth."""
        model = self.clone()
        if self.bandwidth_ is None or self.bandwidth is not None:
            return model.fit(observations)
        model._keep(observations)
        model.buffer_ = self.buffer_
        search = model._search()
        start = search.ladder.allowed(self.bandwidth_ * np.array([0.85, 1.0, 1.2]))
        close = search.refine(start, search.sample(search.affordable(self.bandwidth_)), rounds=2)
        model._settle(model._record(close, close))
        return model

    def score(self, criterion: str) -> float:
        """An information criterion at the fitted bandwidth; infinite if the fit is singular."""
        regression, bandwidth = self._fitted
        search = Search(regression, criterion)
        return float(search.scores(np.array([bandwidth]), search.sample(None))[0])

    def scores_with(self, columns: Floats, criterion: str) -> Floats:
        """For each further predictor, the criterion with it, at this bandwidth or a wider one."""
        regression, bandwidth = self._fitted
        widths = [bandwidth] if self.bandwidth else bandwidth * np.array([1.0, 1.4])
        return addition_scores(regression, columns, np.array(widths), criterion).min(axis=1)
