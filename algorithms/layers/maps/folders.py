"""Variables as a folder of rasters, which `RASTER_FOLDER` can read."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....core.arrays import Floats
from ....core.observations import Observations
from ....core.parallel import stream_tasks
from ...job import Job
from ..features.table import unused
from ..rasters import RasterWriter
from ..styles import RasterStyle
from ..tiles import Plan, Task

_SAMPLE_VALUES = 100_000


def draw_variables(
    job: Job,
    output: str,
    plan: Plan,
    training: Observations,
    names: Sequence[str],
    compute: Callable[[list[Observations]], ArrayLike],
    *,
    diverging: bool = False,
) -> None:
    """Write `<name>.tif` for each name, with a band for each period.

    `compute` gets the same cells in several periods, and gives (name, period, cell) values.
    """
    folder = job.outputs.path(output)
    if folder is None:
        return

    def paint(task: Task) -> Floats:
        inside, periods = plan.places(
            task.tile, plan.band_times[task.bands.start : task.bands.stop]
        )
        values = np.full((len(names), len(task.bands), task.tile.size), np.nan, dtype=np.float32)
        if inside.any():
            values[:, :, inside] = compute(periods)
        return values

    taken = {path.stem.casefold() for path in folder.iterdir()}
    files = [
        unused(re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name), taken, 200) + ".tif" for name in names
    ]
    labels, tasks = [training.label(time) for time in plan.band_times], plan.tasks(len(names))
    stride, samples = plan.grid.size * len(labels) // _SAMPLE_VALUES | 1, []
    with ExitStack() as stack:
        writers = [
            stack.enter_context(RasterWriter(folder / file, plan.grid, labels)) for file in files
        ]
        painted: Any = stream_tasks(paint, tasks)
        for task, values in zip(tasks, stack.enter_context(closing(painted))):
            samples.append(values.reshape(len(names), -1)[:, ::stride].copy())
            for writer, bands in zip(writers, values):
                for band, cells in zip(task.bands, bands):
                    writer.write(band, task.tile, cells)
    for name, file, sample in zip(names, files, np.hstack(samples)):
        style = RasterStyle.fitted_to(
            sample, diverging=diverging, times=plan.times, period=plan.period
        )
        job.outputs.style_raster(output, style, name, file=file)
