"""How wrong a map is, beside the plain interpolation that it has to beat."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Integers, Times
from ..interpolators import IDW
from ..models import Model
from ..observations import Observations
from .folds import assign_folds
from .held_out import HeldOut, cross_validate

FEWEST_STATIONS = 3

_ROWS_TO_SCORE = 3_000
_FEWEST_ROWS = 1_000
_FEWEST_PERIODS = 12
_STATIONS_PER_BAND = 12
_MOST_BANDS = 12


@dataclass(frozen=True)
class MapAccuracy:
    """A model and its baselines, on the same held-out stations."""

    model: HeldOut
    baselines: dict[str, HeldOut]

    def rmse_at_cells(self, held_out: HeldOut | None = None) -> float:
        """The RMSE, reweighted to the distances that the map's cells have from stations.

        Stations cluster, so a held-out one usually has a neighbour that few cells have.
        """
        held_out = held_out or self.model
        known = np.isfinite(self.model.predicted)
        observations, distance = held_out.observations, self.model.distances()[known]
        squares = (held_out.predicted - observations.target)[known] ** 2
        by_station = distance[np.unique(observations.station[known], return_index=True)[1]]
        cells = observations.cell_distances()
        # Bands hold equal shares of the cells, and are merged until each has stations enough.
        edges: list[float] = []
        for edge in np.quantile(cells, np.linspace(0, 1, _MOST_BANDS + 1)[1:-1]):
            within = (by_station <= edge) & (by_station > (edges[-1] if edges else -1))
            if min(within.sum(), (by_station > edge).sum()) >= _STATIONS_PER_BAND:
                edges.append(edge)
        band = np.searchsorted(edges, distance)
        mean_square = np.bincount(band, squares) / np.bincount(band)
        return float(np.sqrt(mean_square[np.searchsorted(edges, cells)].mean()))

    def share_beyond_test(self) -> float:
        """The share of cells that are farther from a station than any held-out station was."""
        farthest = self.model.distances()[np.isfinite(self.model.predicted)].max()
        return float((self.model.observations.cell_distances() > farthest).mean())


def map_accuracy(
    model: Model,
    observations: Observations,
    times: Times | None = None,
    *,
    folds: int = 10,
    seed: int = 0,
    rivals: Mapping[str, Model] | None = None,
) -> MapAccuracy:
    """Hold out whole stations, and score them on the mapped periods, or a spread of those."""
    labels = assign_folds(observations, "stations", folds, seed=seed)
    held_out = cross_validate(model, observations, labels, scored=_scored(observations, times))
    answered = np.isfinite(held_out.predicted)
    return MapAccuracy(
        held_out,
        {
            name: cross_validate(rival, observations, labels, scored=answered)
            for name, rival in {"IDW": IDW(), **(rivals or {})}.items()
        },
    )


def beside_idw(
    model: Model, observations: Observations, folds: Integers
) -> tuple[HeldOut, HeldOut]:
    """The model's held-out predictions, and plain IDW's for the same rows."""
    held_out = cross_validate(model, observations, folds)
    answered = np.isfinite(held_out.predicted)
    return held_out, cross_validate(IDW(), observations, folds, scored=answered)


def _scored(observations: Observations, times: Times | None) -> Booleans | None:
    """One day's errors are too few to trust, and a year's take long to get."""
    if observations.time is None:
        return None
    periods, period, sizes = np.unique(observations.time, return_inverse=True, return_counts=True)
    mapped = periods if times is None or not len(times) else np.sort(times)
    after = np.searchsorted(mapped, periods).clip(max=len(mapped) - 1)
    gap = np.minimum(abs(mapped[after] - periods), abs(mapped[(after - 1).clip(min=0)] - periods))
    nearest = np.argsort(gap, kind="stable")
    enough = nearest[np.searchsorted(np.cumsum(sizes[nearest])[:-1], _FEWEST_ROWS)]
    chosen = np.flatnonzero(gap <= gap[enough])
    count = max(_FEWEST_PERIODS, int(_ROWS_TO_SCORE / sizes[chosen].mean()))
    if count < len(chosen):
        # One from each stretch, at random: an even stride could fall in with a sampling schedule.
        rng = np.random.default_rng(0)
        chosen = np.array([rng.choice(stretch) for stretch in np.array_split(chosen, count)])
    return np.isin(period, chosen)
