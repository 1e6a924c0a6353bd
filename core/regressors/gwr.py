"""Geographically weighted regression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from ..arrays import Floats
from ..observations import Observations
from .local import LocalModel


@dataclass(eq=False)
class GWR(LocalModel):
    """y = β₀(u) + Σ βⱼ(u) xⱼ + ε, fitted at each place u to the rows around it.

    `bandwidth` is a number of stations if `adaptive`, else metres. If it is `None`, the one that
    is best by `criterion` is searched for: `aicc`, `aic`, `bic`, `cv` or, for a map, `buffered`.

    >>> import numpy as np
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
