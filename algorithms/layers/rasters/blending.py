"""Several bands as one: the mean over a period, and the mosaic of several grids."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ....core.arrays import Floats
from .bands import read_windows
from .files import OpenFiles
from .grid import Grid
from .resampling import Patch
from .variable import Blend, Variable


def blended_windows(
    variable: Variable, blends: Sequence[Blend], window: Grid, files: OpenFiles
) -> Iterator[Floats]:
    """Each blend's values in a window. Its bands must all be on the grid that it was cut from."""
    bands = [variable.bands[index] for blend in blends for index, _ in blend]
    cells = read_windows(bands, window, files)
    for blend in blends:
        if len(blend) == 1:
            yield next(cells)
        else:
            weighted = ((next(cells), share) for _, share in blend)
            yield _latest(weighted) if variable.has_classes else _mean(weighted)


def on_grid(variable: Variable, blend: Blend, grid: Grid) -> Blend:
    """The part of a blend whose bands are on one of the variable's grids."""
    if len(variable.grids) == 1:
        return blend
    return tuple(each for each in blend if variable.bands[each[0]].grid == grid)


def values_at(
    variable: Variable,
    blend: Blend,
    count: int,
    patches_on: Callable[[Grid], Sequence[Patch]],
    files: OpenFiles,
) -> Floats:
    """A blend's values at `count` places, which `patches_on` locates on each of its grids."""
    layers = []
    for grid in variable.grids:
        if part := on_grid(variable, blend, grid):
            values = np.full(count, np.nan)
            for patch in patches_on(grid):
                (cells,) = blended_windows(variable, [part], patch.window, files)
                values[patch.places] = patch.values(cells)
            layers.append(values)
    return mosaic(variable, layers) if layers else np.full(count, np.nan)


def mosaic(variable: Variable, layers: Sequence[Floats]) -> Floats:
    """One value from those that several grids give at the same places."""
    if len(layers) == 1:
        return layers[0]
    weighted = ((layer, 1.0) for layer in layers)
    return _latest(weighted) if variable.has_classes else _mean(weighted)


def totals(weighted: Iterable[tuple[Floats, float]]) -> tuple[Floats, Floats]:
    """The weighted sum of the values that are present, and the sum of their weights."""
    total = weight = np.zeros(())
    for values, share in weighted:
        if not total.ndim:
            total, weight = np.zeros(values.shape), np.zeros(values.shape)
        missing = np.isnan(values)
        np.putmask(values, missing, 0.0)
        total += values if share == 1 else share * values
        weight += ~missing if share == 1 else share * ~missing
    return total, weight


def _mean(weighted: Iterable[tuple[Floats, float]]) -> Floats:
    total, weight = totals(weighted)
    return np.asarray(total / np.where(weight > 0, weight, np.nan))


def _latest(weighted: Iterable[tuple[Floats, float]]) -> Floats:
    latest = np.array(np.nan)
    for values, _ in weighted:
        latest = np.where(np.isnan(values), latest, values)
    return latest
