"""From the readings of instruments to one value for each site and time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .. import periods
from ..arrays import Booleans, Floats, Integers, Times
from ..errors import AirshedError
from .aggregation import (
    Aggregated,
    aggregate,
    by_station_and_time,
    in_blocks,
    joined,
    keys,
    merged,
    side_by_side,
)


@dataclass(frozen=True)
class Series:
    owner: Integers
    """A source or, once they are merged, a site."""
    time: Times
    value: Floats

    def take(self, rows: Integers | Booleans) -> Series:
        return Series(self.owner[rows], self.time[rows], self.value[rows])

    @classmethod
    def of(cls, parts: Sequence[Series]) -> Series:
        """The parts, one after another."""
        return cls(*map(np.concatenate, zip(*((at.owner, at.time, at.value) for at in parts))))


@dataclass
class Network:
    """Turns sources' readings into sites' values."""

    sources: pd.DataFrame
    completeness: float
    utc_offset: float

    def common_kind(self, series: Sequence[Series]) -> str:
        """The coarsest kind of period that is reported; hours are averaged to any daily values."""
        kinds = set(self.sources.kind)
        if len(kinds) > 1 and kinds != {"hour", "day"}:
            raise AirshedError(
                f"The files mix periods ({', '.join(sorted(kinds))}). Keep one kind."
            )
        if kinds == {"day"}:
            return periods.infer_kind(np.concatenate([each.time for each in series]))
        return "day" if len(kinds) > 1 else str(kinds.pop())

    def by_site(self, series: Series, kind: str, dropped: Counter[str]) -> tuple[Series, int]:
        """One value for each site and time, and how many are the mean of several instruments."""
        sources = self.sources
        is_hourly = (sources.kind == "hour").to_numpy()
        if self.utc_offset and not is_hourly.any():
            raise AirshedError(
                f"The rows are of {kind}s, which have no hour to shift by UTC_OFFSET."
            )
        if self.utc_offset:
            shift = (is_hourly * np.int64(round(self.utc_offset * 3600))).astype("timedelta64[s]")
            series = replace(series, time=series.time + shift[series.owner])
        if kind == "day" and is_hourly[series.owner].any():
            series = self._hours_as_days(series, is_hourly[series.owner], dropped)
        parts = [
            self._merged(series.take(rows), "day" if kind == "all" else kind, dropped)
            for rows in in_blocks(sources.site.to_numpy()[series.owner])
        ]
        return Series.of([part for part, _ in parts]), sum(several for _, several in parts)

    def table(
        self,
        series: dict[str, Series],
        kind: str,
        period: str | None,
        dropped: dict[str, Counter[str]],
    ) -> pd.DataFrame:
        """The sites' values of each pollutant, averaged to a period if there is one."""
        if period is None:
            frames = [by_station_and_time(s.owner, s.time, {n: s.value}) for n, s in series.items()]
            return joined(frames, kind)
        if kind == "all":
            raise AirshedError("PERIOD needs dates. Name their column as DATE_FIELD.")
        means = {
            name: self._averaged(each, kind, period, dropped[name]) for name, each in series.items()
        }
        return side_by_side(means, period)

    def _merged(self, series: Series, kind: str, dropped: Counter[str]) -> tuple[Series, int]:
        sources = self.sources
        time = periods.start_of(series.time, kind)
        slot = periods.ordinal(time, kind)
        instrument = sources.groupby(["site", "instrument"]).ngroup().to_numpy()
        key = keys(instrument[series.owner], slot)
        rank = 2 * sources["rank"].to_numpy(np.int64) + (sources.kind == "hour").to_numpy()
        rows = np.arange(len(key))
        if np.ptp(rank):
            ranks = pd.Series(rank[series.owner])
            rows = np.flatnonzero(ranks == ranks.groupby(key).transform("min"))
        first, value, _ = merged(key[rows], series.value[rows])
        rows = rows[first]
        dropped["repeats of an instrument's hour or day"] += len(key) - len(rows)
        site = sources.site.to_numpy()[series.owner[rows]]
        first, value, count = merged(keys(site, slot[rows]), value)
        return Series(site[first], time[rows[first]], value), int((count > 1).sum())

    def _hours_as_days(self, series: Series, hourly: Booleans, dropped: Counter[str]) -> Series:
        days = self._averaged(series.take(hourly), "hour", "day", dropped)
        complete = Series(days.station, days.time, days.mean).take(days.complete)
        return Series.of([series.take(~hourly), complete])

    def _averaged(
        self, series: Series, kind: str, period: str, dropped: Counter[str]
    ) -> Aggregated:
        means = aggregate(
            series.owner, series.time, series.value, kind, period, completeness=self.completeness
        )
        dropped[f"in incomplete {period}s"] += int(means.count[~means.complete].sum())
        return means
