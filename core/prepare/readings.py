"""The readings of one pollutant in one table, long or wide, in µg/m³."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .. import periods, tables
from ..arrays import Booleans, Floats, Integers, Times
from ..errors import AirshedError
from .layouts import Header, Layout, mapped
from .pollutants import is_pollutant, pollutant_of, to_micrograms, unit_in_header

UNDATED = np.datetime64("1800-01-01", "s")

# Beyond an instrument's noise about zero, and the codes that loggers write for a fault.
_LOWEST = {"co": -1000.0}
_LOWEST_OF_OTHERS = -20.0
_HIGHEST = {"pm25": 9998.0, "pm10": 99998.0}


@dataclass(frozen=True)
class Readings:
    """Values, each from one of some sources."""

    sources: pd.DataFrame
    """`station`, `name`, `x`, `y`, `instrument`, `rank`, and the `kind` of period."""
    source: Integers
    time: Times
    value: Floats


@dataclass
class StationTable:
    """A table whose layout is known."""

    table: pd.DataFrame
    layout: Layout
    file_stem: str
    date_order: str | None = None
    unit: str | None = None
    """For values whose unit the table does not give."""

    def offers(self) -> list[str]:
        """The quantities in it, for a message."""
        if self.layout.columns.pollutant:
            return sorted(set(self._pollutants) - {""})
        return [pollutant_of(name) for name in self._spare_columns[:20]]

    def readings(self, pollutant: str, is_only: bool, dropped: Counter[str]) -> Readings | None:
        """None if it has none. Values that name no pollutant are of the only one wanted."""
        columns = self.layout.columns
        named = [name for name in self._spare_columns[:200] if pollutant_of(name) == pollutant]
        if named and not (columns.value and (is_only or columns.pollutant)):
            return self._long(np.arange(len(self.table)), named[0], pollutant, dropped)
        if columns.pollutant:
            rows = np.flatnonzero(self._pollutants == pollutant)
        else:
            is_other = is_pollutant(other := pollutant_of(columns.value)) and other != pollutant
            rows = np.arange(len(self.table) if is_only and not is_other else 0)
        if len(rows) and columns.value:
            return self._long(rows, columns.value, pollutant, dropped)
        return self._wide(rows, pollutant, dropped) if len(rows) and self._is_wide else None

    @cached_property
    def _pollutants(self) -> Floats:
        return mapped(self.table[self.layout.columns.pollutant], pollutant_of)

    @cached_property
    def _spare_columns(self) -> list[str]:
        taken = {*astuple(self.layout.columns), *self._calendar_columns.values()}
        return [name for name in self.table.columns if name not in taken]

    @cached_property
    def _calendar_columns(self) -> dict[str, str]:
        header = Header(self.table.iloc[:0, :40])
        return {part: name for part in ("year", "month", "day") if (name := header.find(part))}

    @property
    def _is_wide(self) -> bool:
        """Whether the spare columns are stations."""
        columns = self.layout.columns
        if columns.station or columns.x or not (columns.date or self._calendar_columns):
            return False
        names = (name for name in self._spare_columns[:200] if not name.isdigit())
        return bool(self._spare_columns) and not any(map(is_pollutant, map(pollutant_of, names)))

    def _long(self, rows: Integers, column: str, pollutant: str, dropped: Counter[str]) -> Readings:
        columns, layout = self.layout.columns, self.layout
        values = tables.numbers(self._cells(column, rows))
        time, kind = self._times(rows)
        keep = self._screened(values[:, None], rows, time, column, pollutant, dropped)[:, 0]
        described = {
            "station": self._text(columns.station, layout.stations, rows),
            "name": self._text(columns.name, None, rows),
            "instrument": self._text(columns.instrument, layout.instruments, rows),
            "rank": layout.rank[rows] if np.ndim(layout.rank) else 0,  # type: ignore[index]
            "x": tables.numbers(self._cells(columns.x, rows)) if columns.x else np.nan,
            "y": tables.numbers(self._cells(columns.y, rows)) if columns.y else np.nan,
            "kind": kind,
        }
        if layout.is_daily is not None:
            described["kind"] = np.array(["hour", "day"], object)[layout.is_daily[rows].astype(int)]
        if is_lone := not (columns.station or columns.x) and layout.stations is None:
            described["station"] = self.file_stem
        sources, source = _distinct_rows(described, len(rows))
        readings = Readings(sources, source[keep], time[keep], values[keep])
        if kind == "all" or is_lone:
            _check_told_apart(readings, "DATE_FIELD" if kind == "all" else "STATION_FIELD")
        return readings

    def _wide(self, rows: Integers, pollutant: str, dropped: Counter[str]) -> Readings:
        stations, values = self._station_columns(rows)
        time, kind = self._times(rows)
        row, source = np.nonzero(self._screened(values, rows, time, "", pollutant, dropped))
        same = {"name": "", "instrument": "", "rank": 0, "x": np.nan, "y": np.nan, "kind": kind}
        sources = pd.DataFrame({"station": pd.Series(stations, dtype=object), **same})
        return Readings(sources, source, time[row], values[row, source])

    def _station_columns(self, rows: Integers) -> tuple[list[str], Floats]:
        """The names and values of the spare columns, less any that holds only remarks."""
        part = self.table.iloc[rows, np.flatnonzero(self.table.columns.isin(self._spare_columns))]
        with suppress(AirshedError):  # All at once is far faster, but could not name the column.
            cells = pd.Series(part.to_numpy().ravel(), dtype=object)
            cells.attrs = part.attrs
            return list(part), tables.numbers(cells).reshape(part.shape)
        columns = []
        for name, cells in part.items():
            if cells.astype(str).str.contains(r"\d").any():
                columns.append((name, tables.numbers(cells)))
            else:
                self.layout.notes.append(f"The column {name!r} has no numbers, so is no station.")
        values = np.array([each for _, each in columns]).reshape(-1, len(rows))
        return [name for name, _ in columns], values.T

    def _screened(
        self,
        values: Floats,
        rows: Integers,
        time: Times,
        header: str,
        pollutant: str,
        dropped: Counter[str],
    ) -> Booleans:
        """Which values to keep, of a row each for `rows`. They are converted in place."""
        faults = {
            "empty, or a fill value": np.isnan(values),
            "without a date": np.isnat(time)[:, None],
        }
        for reason, rejected in self.layout.rejected.items():
            faults[reason] = np.broadcast_to(rejected, len(self.table))[rows, None]
        default = unit_in_header(header) or self.unit or self.layout.units.get(pollutant, "")
        units = self._text(self.layout.columns.unit, None, rows)
        unit, names = pd.factorize(units) if np.ndim(units) else (np.zeros(1, int), [""])
        if is_pollutant(pollutant):
            factors = [to_micrograms(name or default, pollutant) for name in names]
            for index in (index for index, factor in enumerate(factors) if factor is None):
                reason = f"in {names[index] or default}, which cannot be converted to µg/m³"
                faults[reason] = (unit == index)[:, None]
            values *= np.array(factors, dtype=float)[unit, None]
            lowest, highest = _LOWEST.get(pollutant, _LOWEST_OF_OTHERS), _HIGHEST.get(pollutant)
            faults["impossibly low or high"] = (values < lowest) | (values > (highest or np.inf))
        elif len(set(names) - {""}) > 1:
            raise AirshedError(f"{pollutant} is in several units ({', '.join(names)}). Keep one.")
        keep = np.ones(values.shape, dtype=bool)
        for reason, fault in faults.items():
            dropped[reason] += int((keep & fault).sum())
            keep &= ~fault
        return keep

    def _times(self, rows: Integers) -> tuple[Times, str]:
        columns, order = self.layout.columns, self.date_order or self.layout.date_order
        if (written := self._written_dates(rows)) is None:
            return np.full(len(rows), UNDATED), "all"
        time, kind = tables.dates_in(written, written.columns[0], order, as_written=True)
        if kind == "hour" and periods.infer_kind(time) == "hour":
            return time, "hour"
        if columns.hour:
            return time + tables.hours(self._cells(columns.hour, rows)), "hour"
        if kind == "hour" and (time == time[0]).all():
            return time, "hour"  # One among a file for each hour.
        # Whether days that all open a month stand for months is settled from all the files.
        return time, "day" if kind == "hour" else kind

    def _written_dates(self, rows: Integers) -> pd.DataFrame | None:
        """First the dates, joined if they are spread over several columns; then any `year`."""
        date, parts = self.layout.columns.date, self._calendar_columns
        if not date and "year" in parts:
            written = pd.Series(self._text(parts["year"], None, rows), rows, object, "year")
            for name in list(parts.values())[1:]:
                written = written + "-" + self._text(name, None, rows)
            return written.to_frame()
        if not (date := date or parts.get("month")):
            return None
        names = filter(None, (date, parts.get("year")))
        return pd.DataFrame({name: self._cells(name, rows) for name in names})

    def _cells(self, column: str, rows: Integers) -> pd.Series:
        cells = tables.column(self.table, column)
        return cells if len(rows) == len(cells) else cells.iloc[rows]

    def _text(self, column: str | None, given: Floats | None, rows: Integers) -> Floats | str:
        if given is not None:
            return np.asarray(given[rows])
        return tables.labels(self._cells(column, rows)) if column else ""


def _check_told_apart(readings: Readings, setting: str) -> None:
    """With a column unfound, different stations or days would be averaged as repeats of one."""
    rows = pd.DataFrame({"source": readings.source, "time": readings.time.view(np.int64)})
    # A clock that is put back repeats an hour, but only once a year.
    if rows.duplicated().sum() > 0.01 * len(rows):
        raise AirshedError(
            f"No column was found for the {setting.split('_')[0].lower()}, and without it the rows "
            f"repeat each other. Name it as {setting}."
        )


def _distinct_rows(columns: dict[str, object], count: int) -> tuple[pd.DataFrame, Integers]:
    """The distinct rows of some arrays and constants, and which of them each row is."""
    code = np.zeros(count, dtype=np.int64)
    for values in columns.values():
        if isinstance(values, np.ndarray):
            own, distinct = pd.factorize(values)
            code = pd.factorize(code * (len(distinct) + 1) + own + 1)[0]
    first = np.zeros(code.max() + 1, dtype=np.int64)
    first[code] = np.arange(count)
    picked = {
        name: values[first] if isinstance(values, np.ndarray) else values
        for name, values in columns.items()
    }
    return pd.DataFrame(picked, index=range(len(first))), code
