"""Points to predict at, with their dates and predictors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...core import periods, tables
from ...core.arrays import Times
from ...core.errors import AirshedError
from ...core.observations import Observations, check_range, places_at
from ..job import Job
from . import covariates, features
from .features import Features
from .places import Places, locate
from .study import Study, date_order


def read(job: Job, study: Study, names: Sequence[str]) -> tuple[Features, Observations]:
    """`POINTS`, and those of its rows that have a place and any date that is needed."""
    table, at = locate(job, features.read(job, "POINTS"))
    training, frame = study.observations, table.frame
    times = _times(job, frame, training)
    places = places_at(at.coords(study.planar_crs), time=times, period=training.period)
    usable = np.isfinite(places.coords.sum(axis=1))
    places = places.take(usable if times is None else usable & ~np.isnat(times))
    if not len(places):
        raise AirshedError("No row of POINTS has a place and any date needed.")
    if absent := [
        n for n in names if not covariates.has_field(frame, n) and n not in study.catalogue
    ]:
        raise AirshedError(
            f"The model needs {', '.join(absent)}, and there is no field or raster of that name."
        )
    at, columns = Places.of(places.coords, study.planar_crs), {}
    for name in names:
        if covariates.has_field(frame, name):
            columns[name] = tables.numbers(tables.column(frame, name))[places.row]
        else:
            covariates.compare_with_rasters(job, study.catalogue, training, study.places, [name])
            columns[name] = covariates.sample(job, study.catalogue, name, places, at)
            check_range(name, training.predictors[name], columns[name])
    if unmeasured := int((~np.isin(places.elapsed(), training.elapsed())).sum()):
        job.warn(f"{unmeasured:,} points are of dates that had no station, and rest on others.")
    return table, places.with_predictors(columns)


def _times(job: Job, frame: pd.DataFrame, training: Observations) -> Times | None:
    if training.time is None:
        return None
    name = job.text("DATE") or "date"
    if job.has("DATE") or covariates.has_field(frame, name):
        times, _ = tables.dates_in(frame, name, date_order(job))
        if not (tables.lacks_year(times) or tables.lacks_year(training.time)):
            return times
        if len(np.unique(training.time.astype("datetime64[Y]"))) > 1:
            raise AirshedError(f"The model spans several years, so {name!r} needs the year too.")
        return periods.in_year(times, training.time[0])
    if (training.time != training.time[0]).any():
        raise AirshedError("The model has dates, so the points need them too. Set DATE.")
    return np.full(len(frame), training.time[0])
