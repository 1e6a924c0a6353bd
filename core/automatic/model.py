"""`Automatic`: the map that needs no choices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from .. import periods
from ..arrays import Floats, Integers
from ..ensembles.intervals import Intervals, evidence, persistence
from ..errors import AirshedError, MissingLibraryError
from ..models import Model, Summary
from ..observations import Observations, geometry
from ..parallel import map_tasks, single_threaded_blas
from . import account
from .blend import Blend, held_out_distances, site_folds
from .inputs import InputScale, TargetScale
from .locations import Locations
from .process import Estimate, fit_process
from .trees import Groves, grow

FEWEST_PLACES = 3
MOST_SITES = 6_000
MOST_READINGS_IN_A_PERIOD = 6_000

_PLACES_PER_TASK = 65_536
_DETAILS = ("predicted", "lower", "upper", "outside")


@dataclass(eq=False)
class Automatic(Model):
    """A space-time Gaussian process and extremely randomised trees, blended by held-out error.

    With z the square root of the concentration, the process is

        z(s, t) = level + β·x(s, t) + lasting(s) + passing(s, t),

    where both fields draw on the stations that are near in place and alike in covariates. The
    trees' share, and the width of the 90% interval, depend on the distance to the nearest station.

    >>> from airshed.core.observations import from_arrays, places_at
    >>> rng = np.random.default_rng(0)
    >>> xy, aod = rng.uniform(0, 1e5, (80, 2)), rng.uniform(0, 1, 80)
    >>> pm25 = 10 + 20 * aod + xy[:, 0] / 1e4 + rng.normal(0, 0.5, 80)
    >>> model = Automatic().fit(from_arrays(xy, pm25, {"aod": aod}))
    >>> model.predict(places_at([[5e4, 5e4]], {"aod": [0.5]})).round()
    array([25.])
    """

    seed: int = 0

    title: ClassVar[str] = "Automatic"
    has_time: ClassVar[bool] = True
    takes_gaps: ClassVar[bool] = True
    has_intervals: ClassVar[bool] = True
    seamless: ClassVar[bool] = True

    def _fit(self, observations: Observations) -> None:
        keys = [*observations.predictors.values(), observations.target, *observations.coords.T]
        ordered = observations.take(np.lexsort([*keys, observations.elapsed()]))
        sites, site = _sites(ordered)
        spacing = float(np.median(ordered.cell_distances()))
        self.observations_ = observations
        self.target_ = TargetScale.of(ordered)
        self.inputs_ = InputScale.of(ordered, site, spacing)
        with single_threaded_blas():
            self._fit_members(ordered, sites, site_folds(sites, spacing, self.seed))

    def _fit_members(self, ordered: Observations, sites: Floats, folds: Integers) -> None:
        readings, scores = self.inputs_.readings(), self.target_.forward(ordered.target)
        self.process_, rows, process = fit_process(readings, scores, self.inputs_.static, folds)
        readings, scores = readings.take(rows), scores[rows]
        self.trees_, trees = self._grow(readings, scores, process, folds)

        distance = held_out_distances(sites, folds)[:, readings.site].ravel()
        errors, lead = (scores - process.value).ravel(), (trees - process.value).ravel()
        self.blend_ = Blend.fit(errors, lead, distance, evidence(len(rows), len(sites)))
        blended = self.blend_.combine(process.value.ravel(), trees.ravel(), distance)
        self.intervals_ = Intervals.calibrate(
            np.tile(ordered.floored(ordered.target[rows]), len(folds)),
            self.target_.back(*blended),
            distance,
            np.sqrt(process.variance.ravel()),
            stations=len(sites),
            non_negative=ordered.non_negative,
        )
        self.persistence_ = persistence(scores - blended[0][-len(rows) :], readings.site)
        self.furthest_tested_ = float(np.quantile(distance, 0.99))

    def _grow(
        self, readings: Locations, scores: Floats, process: Estimate, folds: Integers
    ) -> tuple[Groves | None, Floats]:
        """No trees without the library, or without covariates: they would only draw blocks."""
        if not self.inputs_.names:
            return None, process.value
        try:
            return grow(readings, scores, process, folds, self.seed)
        except MissingLibraryError:
            return None, process.value

    def predict(self, places: Observations) -> Floats:
        return self._evaluate(places, in_full=False)[0]

    def details(self, places: Observations) -> dict[str, Floats]:
        return dict(zip(_DETAILS, self._evaluate(places, in_full=True)))

    def persistence(self) -> float:
        return self.persistence_

    def summary(self) -> Summary:
        return Summary(
            self.predict(self.observations_.as_places()),
            notes=account.notes(self),
            exhibits=account.exhibits(self),
        )

    def _evaluate(self, places: Observations, in_full: bool) -> Floats:
        time, spot = self._time_of(places), _spots(places.coords)
        # A task has all the periods of its places, which share most of their work.
        rows_before = np.cumsum(np.bincount(spot)) - np.bincount(spot)
        task = rows_before[spot] // _PLACES_PER_TASK
        order = np.lexsort([spot, time, task])
        columns = np.empty((len(_DETAILS) if in_full else 1, len(places)))

        def evaluate(rows: Integers) -> None:
            some, own = places.take(rows), spot[rows] - spot[rows].min()
            columns[:, rows] = self._evaluate_part(some, time[rows], own, in_full)

        tasks = np.split(order, np.flatnonzero(np.diff(task[order])) + 1) if len(order) else []
        with single_threaded_blas():
            map_tasks(evaluate, tasks)
        return columns

    def _evaluate_part(
        self, places: Observations, time: Floats, spot: Integers, in_full: bool
    ) -> Sequence[Floats]:
        located, beyond = self.inputs_.locate(places, time)
        process = self.process_.estimate(located, spot, in_full)
        trees = self.trees_.predict(located, process) if self.trees_ else process.value
        nearest = self._stations.query(located.timeless(spot).coords)[0]
        distance = nearest[spot] * self.inputs_.radius
        predicted = self.target_.back(*self.blend_.combine(process.value, trees, distance))
        predicted = self.observations_.floored(predicted)
        if not in_full:
            return [predicted]
        bounds = self.intervals_.bounds(predicted, distance, np.sqrt(process.variance))
        return [predicted, *bounds, beyond | (distance > self.furthest_tested_)]

    def _time_of(self, places: Observations) -> Floats:
        """In the training rows' periods. A model of one period serves every date."""
        if self.process_.passing is None:
            return np.full(len(places), self.inputs_.known.time[0])
        if places.time is None:
            raise AirshedError("The model was fitted on several dates, so the places need a date.")
        return periods.ordinal(places.time, self.observations_.period)

    @cached_property
    def _stations(self) -> KDTree:
        return KDTree(self.process_.lasting.sites.coords)


def _spots(coords: Floats) -> Integers:
    """The distinct places, numbered as they come: trees are far quicker on cells in their order."""
    spot = np.zeros(len(coords), dtype=np.int64)
    for axis in coords.T:
        codes, values = pd.factorize(axis, use_na_sentinel=False)
        spot = pd.factorize(spot * len(values) + codes)[0]
    return spot


def _sites(observations: Observations) -> tuple[Floats, Integers]:
    """Where each instrument stands, and each row's instrument. One that moves becomes another."""
    keys, site = geometry.distinct(np.column_stack([observations.coords, observations.station]))
    places = len(geometry.distinct(keys[:, :-1])[0])
    if places < FEWEST_PLACES:
        raise AirshedError(
            f"The automatic method needs stations at {FEWEST_PLACES} places or more; "
            f"there are {places}. Add stations, or use IDW."
        )
    if len(keys) > MOST_SITES:
        raise AirshedError(
            f"The automatic method takes up to {MOST_SITES:,} stations; there are {len(keys):,}. "
            "Map one region at a time."
        )
    fullest = np.unique(observations.elapsed(), return_counts=True)[1].max()
    if fullest > MOST_READINGS_IN_A_PERIOD:
        raise AirshedError(
            f"The automatic method takes up to {MOST_READINGS_IN_A_PERIOD:,} rows in a period; one "
            f"has {fullest:,}. Set DATE, or set PERIOD to average each station's rows."
        )
    return keys[:, :-1], site
