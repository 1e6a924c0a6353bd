"""Points to predict at, with their dates and predictors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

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
    times = _times(job, table, training)
    places = places_at(at.coords(study.planar_crs), time=times, period=training.period)
    usable = np.isfinite(places.coords.sum(axis=1))
    places = places.take(usable if times is None else usable & ~np.isnat(times))
    if not len(places):
        raise AirshedError("No row of POINTS has a place and any date needed.")
    if absent := [n for n in names if not tables.has_column(frame, n) and n not in study.catalogue]:
        raise AirshedError(
            f"The model needs {', '.join(absent)}, and there is no field or raster of that name."
        )
    at, columns = Places.of(places.coords, study.planar_crs), {}
    for name in names:
        if tables.has_column(frame, name):
            columns[name] = tables.numbers(tables.column(frame, name))[places.row]
        else:
            covariates.compare_with_rasters(job, study.catalogue, training, study.places, [name])
            columns[name] = covariates.sample(job, study.catalogue, name, places, at)
            check_range(name, training.predictors[name], columns[name])
    if unmeasured := int((~np.isin(places.elapsed(), training.elapsed())).sum()):
        job.warn(f"{unmeasured:,} points are of dates that had no station, and rest on others.")
    return table, places.with_predictors(columns)


def _times(job: Job, points: Features, training: Observations) -> Times | None:
    if training.time is None:
        return None
    if name := points.named(job.text("DATE"), "date"):
        times, kind = tables.dates_in(points.frame, name, date_order(job), as_written=True)
        if periods.KINDS.index(kind) > periods.KINDS.index(training.period):
            raise AirshedError(
                f"The model is of {training.period}s, and {name!r} names whole {kind}s. Give each "
                f"point its {training.period} or, for a mean, draw a map and run pointexposure."
            )
        if not (tables.lacks_year(times) or tables.lacks_year(training.time)):
            return times
        if len(np.unique(training.time.astype("datetime64[Y]"))) > 1:
            raise AirshedError(f"The model spans several years, so {name!r} needs the year too.")
        return periods.in_year(times, training.time[0])
    if (training.time != training.time[0]).any():
        raise AirshedError("The model has dates, so the points need them too. Set DATE.")
    return np.full(len(points), training.time[0])
