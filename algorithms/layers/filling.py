"""A variable's gaps filled date by date, with the account of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...core import periods
from ...core.arrays import Floats
from ...core.errors import AirshedError
from ...core.exhibits import Exhibit, GridMaps, Scatter, Table, Text
from ...core.prepare import Filled, fill_gaps, nearby_mean
from ...core.reports import Report
from ..job import Job
from . import products
from .products import Dates, Product, Task
from .rasters import Catalogue, Grid, Variable
from .styles import RasterStyle

MAX_CELLS = 50_000_000

_CELLS_FOR_THREADS = 4_000_000
_PAIRS_TO_PLOT = 50_000
_DATES_TO_CALIBRATE = 12
_PREVIEW_SIDE = 400


def fill(job: Job, catalogue: Catalogue, variable: Variable, coarse: Variable | None) -> None:
    """Write `OUTPUT`, `FILLED` and `REPORT`."""
    if variable.has_classes:
        raise AirshedError(f"{variable.name} holds classes, which cannot be interpolated.")
    grid = products.own_grid(job, catalogue, variable.name)
    if grid.size > MAX_CELLS:
        raise AirshedError(
            f"{variable.name} has {grid.size:,} cells; the limit for filling is {MAX_CELLS:,}. "
            "Narrow EXTENT, or raise CELL_SIZE."
        )
    dates = Dates.of(variable)
    settings = job.number("MAX_DISTANCE"), job.integer("NEARBY_DATES"), job.integer("SEED")
    filler = _Filler(
        catalogue, variable.name, coarse.name if coarse else None, grid, dates, *settings
    )
    marks = RasterStyle(veil=(1, "filled"), times=dates.times, period=dates.kind)
    made = [Product("OUTPUT", variable.name), Product("FILLED", "Filled cells", style=marks)]
    tasks = [(grid, range(band, band + 1)) for band in range(len(dates.each))]
    threads = grid.size <= _CELLS_FOR_THREADS
    products.write(job, made, grid, dates, tasks, filler.paint, catalogue, threads)
    _account(job, filler)


@dataclass
class _Filler:
    catalogue: Catalogue
    name: str
    coarse: str | None
    grid: Grid
    dates: Dates
    reach: float
    nearby: int
    seed: int
    counts: dict[int, dict[str, float]] = field(default_factory=dict)
    pairs: dict[int, Floats] = field(default_factory=dict)
    preview: tuple[tuple[float, int], dict[str, Floats]] = ((-1.0, 0), {})

    def paint(self, task: Task) -> Iterator[tuple[Floats, Floats]]:
        (band,) = task[1]
        time = self.dates.each[band]
        values, around = self._read(self.name, time), self._around(band)
        coarse = self._read(self.coarse, time) if self.coarse else None
        if np.isfinite(values).any():
            guides = [guide for guide in (around, coarse) if guide is not None]
            result = fill_gaps(
                values, self.reach, guides, aspect=self.aspect, seed=self.seed + band
            )
        else:
            whole = values if coarse is None else np.polyval(self._coarse_line, coarse)
            whole = whole if around is None else np.where(np.isnan(around), whole, around)
            result = Filled(whole, np.isfinite(whole), *np.empty((3, 0)))
        self._record(band, values, result)
        yield result.values, np.where(np.isnan(result.values), np.nan, result.filled)

    @cached_property
    def aspect(self) -> float:
        across, down = np.linalg.norm(self.grid.ground_steps()[:, 0], axis=1)
        return float(down / across) if down / across > 0 else 1.0

    @cached_property
    def _coarse_line(self) -> Floats:
        """The variable on the coarser field over other dates, for a date that has no value."""
        grid, times = self.grid.thinned(10_000), self.dates.each
        spread = times[:: len(times) // _DATES_TO_CALIBRATE + 1]
        x, y = (
            np.ravel([self.catalogue.read(name, time, self.dates.kind, grid) for time in spread])
            for name in (self.coarse or "", self.name)
        )
        both = np.isfinite(x + y)
        if not both.any() or not np.ptp(x[both]):
            return np.full(2, np.nan)
        return np.asarray(np.polyfit(x[both], y[both], 1))

    def _read(self, name: str, time: np.datetime64 | None) -> Floats:
        return self.catalogue.read(name, time, self.dates.kind, self.grid)

    def _around(self, band: int) -> Floats | None:
        times = self.dates.times
        if times is None or len(times) == 1:
            return None
        elapsed = periods.ordinal(times, self.dates.kind)
        steps = np.abs(elapsed - elapsed[band]) / np.diff(elapsed).min()
        near = np.flatnonzero((steps > 0) & (steps.round() <= self.nearby))
        return nearby_mean((self._read(self.name, times[other]), steps[other]) for other in near)

    def _record(self, band: int, values: Floats, result: Filled) -> None:
        errors, weights = result.guessed - result.hidden, result.weights
        known, filled = np.isfinite(values).sum(), result.filled.sum()
        self.counts[band] = {
            "Known": known,
            "Filled": filled,
            "Empty": values.size - known - filled,
            "Hidden": len(errors),
            "weight": weights.sum(),
            "squares": weights @ errors**2,
            "errors": weights @ errors,
            "sum": float(weights @ result.hidden),
            "sum_of_squares": float(weights @ result.hidden**2),
        }
        stride = len(errors) * len(self.dates.each) // _PAIRS_TO_PLOT + 1
        self.pairs[band] = np.array([result.hidden[::stride], result.guessed[::stride]])
        if (merit := (float(min(known, filled)), -band)) > self.preview[0]:
            step = max(values.shape) // _PREVIEW_SIDE + 1
            panels = {"Before": values, "After": result.values}
            self.preview = merit, {key: each[::step, ::step].copy() for key, each in panels.items()}


def _account(job: Job, filler: _Filler) -> None:
    table = pd.DataFrame.from_dict(filler.counts, orient="index").sort_index()
    weight = table.weight.where(table.weight > 0)
    squares, total, total_of_squares, count = table[
        ["squares", "sum", "sum_of_squares", "weight"]
    ].sum()
    spread = total_of_squares - total**2 / count if count else 0.0
    rmse = np.sqrt(squares / count) if count else np.nan
    r2 = 1 - squares / spread if spread > 1e-12 * total_of_squares else np.nan
    filled, empty = int(table.Filled.sum()), int(table.Empty.sum())
    job.results.update(RMSE=rmse, R2=r2, FILLED_CELLS=filled, EMPTY_CELLS=empty)
    job.info(f"{filled:,} cells of {filler.name} were filled, and {empty:,} are still empty.")
    if count:
        job.info(f"On {table.Hidden.sum():,} hidden cells the RMSE is {rmse:.3g}, and R² {r2:.2f}.")
    if untested := int(table.Filled[weight.isna()].sum()):
        job.warn(
            f"{untested:,} filled cells are on dates with none to hide, so have no error figure."
        )
    if path := job.outputs.path("REPORT"):
        by_date = table[["Known", "Filled", "Empty", "Hidden"]].assign(
            RMSE=np.sqrt(table.squares / weight), Bias=table.errors / weight
        )
        by_date.insert(0, "Date", filler.dates.labels)
        known, guessed = np.concatenate([filler.pairs[band] for band in table.index], axis=1)
        (_, band), panels = filler.preview
        title = f"{filler.name} {filler.dates.labels[-band]}"
        scatter = Scatter("Hidden cells", {filler.name: (known, guessed)}, "Known", "Filled")
        exhibits: list[Exhibit] = [
            *map(Text, job.remarks),
            GridMaps(title, panels, filler.name, aspect=filler.aspect),
            *([scatter] if count else []),
            Table("Cells by date", by_date),
        ]
        Report(f"Gaps filled in {filler.name}", {"": exhibits}).save(path)
