"""Station files, as agencies publish them, into one table with a row for each station and time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from .. import periods, tables
from ..arrays import Floats, Integers, Times
from ..errors import AirshedError
from ..progress import checkpoint
from .aggregation import COMPLETENESS, aggregate, keys, merged
from .layouts import Columns, layout_of
from .pollutants import pollutant_of
from .readings import Readings, StationTable
from .sites import sites_of, with_list

MAX_READINGS = 100_000_000


@dataclass(frozen=True)
class Imported:
    """A clean table, and what became of the files."""

    table: pd.DataFrame
    """`station`, `date`, each pollutant (with any `count`), `name`, `x` and `y`."""
    kind: str
    layouts: dict[str, int]
    """The count of files in each."""
    dropped: dict[str, dict[str, int]]
    """By pollutant, the count of values by the reason."""
    merged: dict[str, int]
    """By pollutant, the times at which a site had several instruments."""
    skipped: list[str]
    """The files that have none of the pollutants."""


def table_files(folder: str | Path) -> list[Path]:
    """The tables in a folder and its subfolders, less hidden files and Excel's lock files."""
    if not Path(folder).is_dir():
        raise AirshedError(f"The folder {folder} does not exist.")
    return [
        path
        for path in sorted(Path(folder).rglob("*"))
        if path.suffix.lower() in tables.TABLE_SUFFIXES and not path.name.startswith((".", "~$"))
    ]


def import_stations(
    files: Sequence[str | Path],
    pollutants: Sequence[str] = ("pm25",),
    *,
    station_list: str | Path | None = None,
    columns: Columns | None = None,
    valid_flags: Sequence[str] = (),
    unit: str | None = None,
    date_order: str | None = None,
    encoding: str = "utf-8",
    in_degrees: bool = True,
    period: str | None = None,
    completeness: float = COMPLETENESS,
    utc_offset: float = 0.0,
) -> Imported:
    """Read long or wide tables. With `period`, average them as `aggregate` does.

    A site's value is the mean of its instruments, each counted once however many rows repeat it.
    """
    columns = columns or Columns()
    found = _Files([*dict.fromkeys(map(pollutant_of, pollutants))])
    told = replace(columns, x=None, y=None) if station_list else columns
    for done, path in enumerate(map(Path, files)):
        checkpoint(done / len(files))
        table = tables.read_table(path, encoding)
        try:
            layout = layout_of(table, told, tuple(valid_flags))
            found.add(path, StationTable(table, layout, path.stem, date_order, unit))
        except AirshedError as error:
            raise AirshedError(f"In {path.name}: {error}") from error
    sources = found.sources()
    if station_list:
        sources = with_list(sources, tables.read_table(station_list, encoding), columns)
    if in_degrees:
        _check_degrees(sources)
    sites, site = sites_of(sources, in_degrees)
    network = _Network(sources.assign(site=site), completeness, utc_offset)
    series = {name: found.series(name) for name in found.dropped}
    kind = network.common_kind(list(series.values()))
    parts, several = [], {}
    for name, readings in series.items():
        merged_readings, several[name] = network.by_site(readings, kind, found.dropped[name])
        count = "count" if len(series) == 1 else f"count_{name}"
        parts.append(network.frame(merged_readings, name, count, kind, period, found.dropped[name]))
    joined = reduce(
        lambda one, other: one.merge(other, "outer", ["site", "date"], sort=True), parts
    )
    dropped = {name: dict(+counts) for name, counts in found.dropped.items()}
    if not len(joined):
        raise AirshedError(f"No {period} is complete enough. Lower COMPLETENESS, or PERIOD.")
    table = _labelled(joined, sites, period or kind)
    return Imported(table, period or kind, dict(found.layouts), dropped, several, found.skipped)


@dataclass(frozen=True)
class _Series:
    owner: Integers
    """A source or, once they are merged, a site."""
    time: Times
    value: Floats


class _Files:
    """The readings of all the files, on one list of sources."""

    def __init__(self, pollutants: Sequence[str]) -> None:
        if not all(pollutants) or not pollutants:
            raise AirshedError("POLLUTANT must name a pollutant or a column, such as pm25.")
        self.dropped: dict[str, Counter[str]] = {name: Counter() for name in pollutants}
        self.layouts: Counter[str] = Counter()
        self.skipped: list[str] = []
        self._parts: dict[str, list[Readings]] = {name: [] for name in pollutants}
        self._offered: dict[str, None] = {}
        self._source_codes: dict[str, list[Integers]] = {}
        self._count = 0

    def add(self, path: Path, table: StationTable) -> None:
        found = {
            name: readings
            for name, dropped in self.dropped.items()
            if (readings := table.readings(name, len(self.dropped) == 1, dropped))
        }
        for name, readings in found.items():
            self._parts[name].append(readings)
            self._count += len(readings.value)
        if self._count > MAX_READINGS:
            raise AirshedError(
                f"There are over {MAX_READINGS:,} readings. Import a year at a time."
            )
        if len(found) < len(self.dropped):
            self._offered.update(dict.fromkeys(table.offers()))
        if found:
            self.layouts[table.layout.title] += 1
        else:
            self.skipped.append(path.name)

    def sources(self) -> pd.DataFrame:
        """The distinct sources. After this, `series` refers to them."""
        for name, parts in self._parts.items():
            if not parts:
                raise AirshedError(
                    f"No file has {name}. They have: {', '.join(list(self._offered)[:30]) or 'nothing'}."
                    " Set POLLUTANT, or name the column as VALUE_FIELD."
                )
            if not any(len(part.value) for part in parts):
                reasons = ", ".join(f"{n:,} {why}" for why, n in (+self.dropped[name]).items())
                raise AirshedError(f"No value of {name} can be used: {reasons}.")
        every = pd.concat([part.sources for parts in self._parts.values() for part in parts])
        code = every.groupby(list(every), sort=False, dropna=False).ngroup().to_numpy()
        start = 0
        for name, parts in self._parts.items():
            self._source_codes[name] = []
            for part in parts:
                self._source_codes[name].append(code[start : start + len(part.sources)])
                start += len(part.sources)
        return every.iloc[np.unique(code, return_index=True)[1]].reset_index(drop=True)

    def series(self, name: str) -> _Series:
        parts = self._parts.pop(name)
        return _Series(
            np.concatenate([codes[p.source] for codes, p in zip(self._source_codes[name], parts)]),
            np.concatenate([part.time for part in parts]),
            np.concatenate([part.value for part in parts]),
        )


@dataclass
class _Network:
    """Turns sources' readings into sites' values."""

    sources: pd.DataFrame
    completeness: float
    utc_offset: float

    def common_kind(self, series: Sequence[_Series]) -> str:
        """The coarsest kind of period that is reported; hours are averaged to any daily values."""
        kinds = set(self.sources.kind)
        if len(kinds) > 1 and kinds != {"hour", "day"}:
            raise AirshedError(
                f"The files mix periods ({', '.join(sorted(kinds))}). Keep one kind."
            )
        if kinds == {"day"}:
            return periods.infer_kind(np.concatenate([each.time for each in series]))
        return "day" if len(kinds) > 1 else str(kinds.pop())

    def by_site(self, series: _Series, kind: str, dropped: Counter[str]) -> tuple[_Series, int]:
        """One value for each site and time, and how many are the mean of several instruments."""
        sources = self.sources
        is_hourly = (sources.kind == "hour").to_numpy()
        if self.utc_offset and not is_hourly.any():
            raise AirshedError(
                f"The rows are of {kind}s, which have no hour to shift by UTC_OFFSET."
            )
        shift = np.where(is_hourly, round(self.utc_offset * 3600), 0).astype("timedelta64[s]")
        series = replace(series, time=series.time + shift[series.owner])
        if kind == "day" and is_hourly[series.owner].any():
            series = self._hours_as_days(series, is_hourly[series.owner], dropped)
        kind = "day" if kind == "all" else kind
        time = periods.start_of(series.time, kind)
        slot = periods.ordinal(time, kind)
        instrument = sources.groupby(["site", "instrument"]).ngroup().to_numpy()
        key = keys(instrument[series.owner], slot)
        rank = 2 * sources["rank"].to_numpy(np.int64) + is_hourly
        rows = np.arange(len(key))
        if np.ptp(rank):
            ranks = pd.Series(rank[series.owner])
            rows = np.flatnonzero(ranks == ranks.groupby(key).transform("min"))
        first, value, _ = merged(key[rows], series.value[rows])
        rows = rows[first]
        dropped["repeating an instrument's time"] += len(key) - len(rows)
        site = sources.site.to_numpy()[series.owner[rows]]
        first, value, count = merged(keys(site, slot[rows]), value)
        return _Series(site[first], time[rows[first]], value), int((count > 1).sum())

    def frame(
        self,
        series: _Series,
        name: str,
        count: str,
        kind: str,
        period: str | None,
        dropped: Counter[str],
    ) -> pd.DataFrame:
        """The sites' values, averaged to a period if there is one. Dates are whole seconds."""
        if period is None:
            columns = {"site": series.owner, "date": series.time.view(np.int64), name: series.value}
            return pd.DataFrame(columns)
        if kind == "all":
            raise AirshedError("PERIOD needs dates. Name their column as DATE_FIELD.")
        means = aggregate(
            series.owner, series.time, series.value, kind, period, completeness=self.completeness
        )
        dropped[f"in incomplete {period}s"] += int(means.count[~means.complete].sum())
        columns = {"site": means.station, "date": means.time.view(np.int64), name: means.mean}
        return pd.DataFrame({**columns, count: means.count})[means.complete]

    def _hours_as_days(self, series: _Series, hourly: Integers, dropped: Counter[str]) -> _Series:
        hours = (each[hourly] for each in (series.owner, series.time, series.value))
        days = aggregate(*hours, "hour", "day", completeness=self.completeness)  # type: ignore[call-arg]
        dropped["in incomplete days"] += int(days.count[~days.complete].sum())
        pairs = ((series.owner, days.station), (series.time, days.time), (series.value, days.mean))
        return _Series(*(np.concatenate([old[~hourly], new[days.complete]]) for old, new in pairs))


def _check_degrees(sources: pd.DataFrame) -> None:
    beyond = sources[(sources.x.abs() > 360) | (sources.y.abs() > 90)]
    if len(beyond):
        first = beyond.iloc[0]
        raise AirshedError(
            f"Station {first.station!r} is at {first.x:.10g}, {first.y:.10g}, which is not in "
            "degrees. Set INPUT_CRS, or check that X_FIELD and Y_FIELD are not swapped."
        )


def _labelled(joined: pd.DataFrame, sites: pd.DataFrame, kind: str) -> pd.DataFrame:
    at = sites.iloc[joined.pop("site")].reset_index(drop=True)
    table = joined.reset_index(drop=True)
    seconds = table.pop("date").to_numpy()
    if kind != "all":
        table.insert(0, "date", tables.date_labels(seconds.view("datetime64[s]"), kind))
    return pd.concat([at.station, table, at[["name", "x", "y"]]], axis=1)
