"""Regressions weighted in time: TWR, and GTWR, which weighs by space as well."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from .. import periods
from ..arrays import Floats
from ..engine import CRITERIA, LocalRegression, criteria
from ..engine.regression import TimeRegression
from ..engine.spacetime import SpeedSearch, space_time
from ..errors import AirshedError
from ..exhibits import Exhibit, Lines
from ..observations import Observations
from .local import LocalModel
from .weighting import buffer_for


@dataclass(eq=False)
class TimeModel(LocalModel):
    """A local regression whose distance includes time, counted in the table's periods."""

    has_time: ClassVar[bool] = True

    def _elapsed(self, places: Observations) -> Floats:
        if places.time is None:
            raise AirshedError(f"{type(self).__name__} varies in time, so each place needs a date.")
        if np.isnat(places.time).any():
            raise AirshedError("Some places have no date. Give each one, or leave them out.")
        return periods.ordinal(places.time, self.training_.period) - self._dates[0]

    def _exhibits(self) -> list[Exhibit]:
        if len(self._dates) < 2:
            return super()._exhibits()
        by_date = pd.DataFrame(self._coefficients(self._diagnostics).T).groupby(self.training_.time)
        low, middle, high = (by_date.quantile(share) for share in (0.25, 0.5, 0.75))
        varies = (high - low).to_numpy().max() > 1e-9 * middle.abs().to_numpy().max()
        caption = "The median over the stations of each period, and their middle half." * bool(
            varies
        )
        series = [
            Lines(
                f"The coefficient of {term} through time",
                middle.index.to_numpy().astype("datetime64[s]"),
                {term: middle[column].to_numpy()},
                "date",
                "coefficient",
                caption,
                bands={term: (low[column].to_numpy(), high[column].to_numpy())},
                rules_y=(0.0,) if column else (),
            )
            for column, term in enumerate(self.design_.terms)
        ]
        return [*super()._exhibits(), *series]

    @cached_property
    def _dates(self) -> Floats:
        return np.unique(self.training_.elapsed())


@dataclass(eq=False)
class TWR(TimeModel):
    """y = β₀(t) + Σ βⱼ(t) xⱼ + ε: one equation for all places, which changes with time.

    `bandwidth` is a number of distinct dates if `adaptive`, else a number of periods.

    >>> from airshed.core.observations import from_arrays
    >>> rng = np.random.default_rng(0)
    >>> day, aod = np.repeat(np.arange(40), 10), rng.uniform(0, 1, 400)
    >>> xy, time = np.tile(rng.uniform(0, 1e5, (10, 2)), (40, 1)), day.astype("datetime64[D]")
    >>> stations = from_arrays(xy, (20 + day) * aod, {"aod": aod}, time=time)
    >>> round(float(TWR(bandwidth=3).fit(stations).summary().columns["b_aod"][200]), 6)
    40.0
    """

    title: ClassVar[str] = "Temporally weighted regression"
    _engine: ClassVar[type[LocalRegression]] = TimeRegression

    def _fit(self, observations: Observations) -> None:
        if observations.time is None:
            raise AirshedError("TWR weighs rows by their dates. Set DATE, or use OLS or GWR.")
        super()._fit(observations)

    def _coords(self, places: Observations) -> Floats:
        return self._elapsed(places)[:, None]

    def _unit(self) -> str:
        return "dates" if self.adaptive else f"{self.training_.period}s"


@dataclass(eq=False)
class GTWR(TimeModel):
    """y = β₀(u, t) + Σ βⱼ(u, t) xⱼ + ε, weighted by d² = ds² + τ dt².

    `ratio` is √τ in kilometres per period: how far away a station is that counts as much as the
    same station one period earlier. `bandwidth` is a number of rows if `adaptive`, else metres.
    Whichever of the two is `None` is searched for, and both together if both are.

    >>> from airshed.core.observations import from_arrays
    >>> rng = np.random.default_rng(0)
    >>> day, aod = np.repeat(np.arange(12), 30), rng.uniform(0, 1, 360)
    >>> xy, time = np.tile(rng.uniform(0, 1e5, (30, 2)), (12, 1)), day.astype("datetime64[D]")
    >>> slope = 20 + 2 * day + xy[:, 0] / 5000
    >>> stations = from_arrays(xy, slope * aod + rng.normal(size=360), {"aod": aod}, time=time)
    >>> found = GTWR().fit(stations).summary().columns["b_aod"]
    >>> bool(np.corrcoef(found, slope)[0, 1] > 0.95)
    True
    """

    title: ClassVar[str] = "Geographically and temporally weighted regression"

    ratio: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ratio is not None and not 0 <= self.ratio < 1e12:
            raise AirshedError(
                f"The space-time ratio is kilometres per period, 0 or more; it is {self.ratio:g}."
            )

    def _coords(self, places: Observations) -> Floats:
        if not self.ratio_:
            return places.coords
        return space_time(places.coords, self._elapsed(places), 1000 * self.ratio_)

    def _choose_bandwidth(self, observations: Observations) -> float | None:
        self.profile_: dict[str, Floats] = {}
        self.ratio_ = self.ratio or 0.0
        if len(self._dates) < 2:
            self.ratio_ = 0.0
            self.notes_.append("The rows are all of one period, so GTWR is plain GWR here.")
        elif self.ratio is None:
            in_space = self._regression_at(observations.coords)
            if len(in_space.sites) > 1:
                return self._choose_both(observations, in_space)
            self.ratio_ = 1.0
        return super()._choose_bandwidth(observations)

    def _choose_both(self, observations: Observations, in_space: LocalRegression) -> float | None:
        self.buffer_ = buffer_for(self.criterion, observations)
        typed = self.bandwidth and self._typed(self.bandwidth, len(observations))[0]
        time = self._elapsed(observations)
        choice = SpeedSearch(in_space, time, self.criterion, self.buffer_, typed).run()
        self.ratio_, profile = choice.speed / 1000, choice.profile
        self.profile_ = {"ratios": profile.bandwidths / 1000, "scores": profile.scores}
        if profile.rows < len(observations):
            self.notes_.append(
                "Space-time ratios were compared on an evenly spread sample of rows."
            )
        if self.bandwidth is not None:
            return self._accept(self.bandwidth)
        search = self._search()
        close = search.refine(
            search.ladder.allowed(choice.nearby), search.sample(choice.affordable)
        )
        return self._record(close, close)

    def _chosen(self) -> dict[str, float]:
        return {**super()._chosen(), "RATIO": self.ratio_}

    def _exhibits(self) -> list[Exhibit]:
        if not self.profile_ or np.isinf(self.profile_["scores"]).all():
            return super()._exhibits()
        name, defined = CRITERIA[self.criterion], np.isfinite(self.profile_["scores"])
        rows, period = len(self.training_), self.training_.period
        profile = Lines(
            "Space-time ratio search",
            self.profile_["ratios"][defined],
            {name: criteria.as_reported(self.criterion, rows, self.profile_["scores"][defined])},
            f"kilometres per {period}",
            name,
            f"One {period} apart counts as much as {self.ratio_:,.4g} km.",
            mark_x=self.ratio_,
            log_x=True,
        )
        return [profile, *super()._exhibits()]
