"""A map as independent tasks. Nothing here needs QGIS, so a task can run on another machine."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Booleans, Floats, Times
from ...core.models import Model, feathering
from ...core.observations import Observations, geometry, places_at
from ...core.progress import checkpoint
from .rasters import Catalogue, Grid, Mask

TILE_SIDE = 256

_VALUES_PER_TASK = 5_000_000
_FOOTPRINT_PERIODS = 12
_SAMPLE_CELLS = 4_000


@dataclass(frozen=True)
class Task:
    tile: Grid
    bands: range


@dataclass(frozen=True)
class Plan:
    """Where and when a map is, and the rasters that it is made of."""

    grid: Grid
    times: Times | None
    period: str
    catalogue: Catalogue
    names: Sequence[str]
    mask: Mask | None
    planar_crs: str | None

    @property
    def band_times(self) -> list[np.datetime64 | None]:
        return [None] if self.times is None else list(self.times)

    def tasks(self, outputs: int) -> list[Task]:
        """Each holds a bounded number of values, however many the cells and periods."""
        cells, bands = min(self.grid.size, TILE_SIDE**2), len(self.band_times)
        at_once = max(_VALUES_PER_TASK // (cells * (len(self.names) + outputs)), 1)
        return [
            Task(tile, range(first, min(first + at_once, bands)))
            for tile in self.grid.tiles(TILE_SIDE)
            for first in range(0, bands, at_once)
        ]

    def sample(self) -> Observations:
        """An even sample of the mapped cells, in each of a few periods."""
        coarse = self.grid.thinned(_SAMPLE_CELLS)
        times = self._spread_times()[:: math.ceil(len(self._spread_times()) / 3)]
        _, periods = self.places(coarse, times)
        return places_at(
            np.concatenate([places.coords for places in periods]),
            {name: np.concatenate([p.predictors[name] for p in periods]) for name in self.names},
        )

    def places(
        self, tile: Grid, times: Sequence[np.datetime64 | None]
    ) -> tuple[Booleans, list[Observations]]:
        """Which of a tile's cells are mapped, and those cells in each period."""
        cache: dict[Hashable, Floats] = {}

        def read(name: str, time: np.datetime64 | None) -> Floats:
            key = self.catalogue.source_key(name, time, self.period)
            if key not in cache:
                checkpoint()
                cache[key] = self.catalogue.read(name, time, self.period, tile).ravel()
            return cache[key]

        if self.mask is not None:
            inside = self.mask.cells(tile).ravel()
        else:
            # Other dates count too, so that a cloud is not taken for the edge of the area.
            inside = np.full(tile.size, not self.names)
            for time in (*times, *self._spread_times()):
                for name in self.names if not inside.all() else ():
                    inside |= np.isfinite(read(name, time))
        coords = self._coords(tile)
        inside = inside & np.isfinite(coords[:, 0])
        cells = slice(None) if inside.all() else inside
        bare = places_at(coords[cells])
        periods = [
            replace(
                bare,
                predictors={name: read(name, time)[cells] for name in self.names if len(bare)},
                time=None if time is None else np.broadcast_to(time, len(bare)),
                period=self.period,
            )
            for time in times
        ]
        return inside, periods

    def feather(
        self, name: str, time: np.datetime64 | None, tile: Grid, inside: Booleans
    ) -> feathering.Feather:
        """A variable carried into its gaps, at the mapped cells of a tile."""
        margin = feathering.MARGIN
        around = tile.window(-margin, -margin, tile.width + 2 * margin, tile.height + 2 * margin)
        whole = feathering.feather(self.catalogue.read(name, time, self.period, around))
        return feathering.Feather(whole.values[inside], whole.weights[inside])

    def _coords(self, tile: Grid) -> Floats:
        if self.planar_crs is None:
            return geometry.earth_centred(*tile.lonlat())
        return np.column_stack(tile.centres(self.planar_crs or None))

    def _spread_times(self) -> list[np.datetime64 | None]:
        return self.band_times[:: math.ceil(len(self.band_times) / _FOOTPRINT_PERIODS)]


@dataclass(frozen=True)
class Painter:
    """Called with a task, it gives a (band, row, column) array for each of the model's details."""

    plan: Plan
    model: Model
    extras: tuple[str, ...] = ()
    """The details wanted beside `predicted`, by the start of their names."""

    def __call__(self, task: Task) -> dict[str, Floats]:
        times = self.plan.band_times[task.bands.start : task.bands.stop]
        inside, periods = self.plan.places(task.tile, times)
        bands: dict[str, Floats] = {}

        def paint(name: str, band: int | slice, values: Floats) -> None:
            if name not in bands:
                bands[name] = np.full((len(times), task.tile.size), np.nan, dtype=np.float32)
            bands[name][band, slice(None) if inside.all() else inside] = values

        if not inside.any():
            return {}
        if not (self.extras or self.plan.names):
            paint("predicted", slice(None), self.model.predict_periods(periods))
        else:
            is_seamless = any(getattr(part, "seamless", False) for part in self.model.parts())
            for band, (time, places) in enumerate(zip(times, periods)):
                checkpoint()
                gappy = [n for n in places.names if is_seamless and not places.complete([n]).all()]
                feathers = {n: self.plan.feather(n, time, task.tile, inside) for n in gappy}
                for name, values in feathering.feathered(self._ask, places, feathers).items():
                    paint(name, band, values)
        return {name: values.reshape(-1, *task.tile.shape) for name, values in bands.items()}

    def _ask(self, places: Observations) -> dict[str, Floats]:
        if not self.extras:
            return {"predicted": self.model.predict(places)}
        wanted = ("predicted", *self.extras)
        return {n: v for n, v in self.model.details(places).items() if n.startswith(wanted)}
