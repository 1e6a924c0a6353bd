"""What each column of a station file is: by its agency's layout, by its name, or as told."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd

from .. import tables
from ..arrays import Booleans, Floats, Integers
from .aggregation import COMPLETENESS
from .pollutants import plain


@dataclass(frozen=True)
class Columns:
    """The name of the column in each role. One that is None is looked for under its usual names."""

    station: str | None = None
    name: str | None = None
    date: str | None = None
    hour: str | None = None
    value: str | None = None
    pollutant: str | None = None
    unit: str | None = None
    instrument: str | None = None
    flag: str | None = None
    x: str | None = None
    y: str | None = None


# In order of preference, without case or punctuation. Local time comes first: a day is local.
_USUAL_NAMES = {
    "station": r"(aqs)?siteid samplingpoint locations?id (station|site|monitor)(id|code|no|number)"
    r" station site monitor 监测点编码 站点编号 站点 location (station|site|location)name code",
    "name": r"(local)?sitename (station|location)name location 监测点名称 站点名称 name",
    "date": r"datelocal datetimelocal local datetime(begin)? timestamp date start(date|time)?"
    r" (datetime|date)?utc 日期 时间 time",
    "hour": r"timelocal hour hr time 小时",
    "value": r"arithmeticmean samplemeasurement daily.*concentration value concentration conc",
    "pollutant": r"(aqs)?parametercode parameter (air)?pollutant type species",
    "unit": r"units?(ofmeasure(ment)?)?",
    "instrument": r"poc sensors?id instrument(id)?",
    "flag": r"validity(indicator|flag)? (is)?valid",
}
_VALID = ("", "1", "2", "3", "4", "true", "yes", "y", "v", "valid")


@dataclass
class Layout:
    """A table's columns by role, and what its agency's rules say about each row."""

    title: str
    columns: Columns
    stations: Floats | None = None
    """Each row's station, where no one column gives it."""
    instruments: Floats | None = None
    rank: Integers | int = 0
    """Of an instrument's rows for one time, those of the lowest rank count."""
    is_daily: Booleans | None = None
    rejected: dict[str, Booleans] = field(default_factory=dict)
    date_order: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    """By pollutant, where the file does not say."""
    notes: list[str] = field(default_factory=list)


def layout_of(table: pd.DataFrame, told: Columns, valid_flags: tuple[str, ...] = ()) -> Layout:
    """Recognise a table. `valid_flags` are the values of the flag column that mark good rows."""
    header = Header(table)
    layout = Layout("a plain table", _columns(header, told))
    for signature, describe in _AGENCIES:
        if all(header.find(pattern) for pattern in signature.split()):
            describe(header, layout)
            break
    if told.station:
        layout.stations = None
    if layout.columns.flag:
        valid = [flag.strip().casefold() for flag in valid_flags] or _VALID
        flags = table[layout.columns.flag]
        layout.rejected["flagged as invalid"] = mapped(flags, lambda f: f.casefold() not in valid)
    elif doubtful := header.find(r"(qc|qa|quality)?flags? qc qa status"):
        layout.notes.append(
            f"The column {doubtful!r} was not used. If it marks bad values, name it as FLAG_FIELD "
            "and its good ones as VALID_FLAGS."
        )
    return layout


def mapped(values: pd.Series, function: Callable[[str], object]) -> Floats:
    """A function of each cell's text, called once for each distinct one."""
    codes, distinct = pd.factorize(values)
    texts = [*tables.labels(pd.Series(distinct, dtype=object)), ""]
    results = [function(text) for text in texts]
    return np.array(results, dtype=object if isinstance(results[0], str) else None)[codes]


class Header:
    """A table's columns, found whatever their case and punctuation."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self._names = {plain(name): name for name in table.columns[::-1]}
        self._lines = "\n".join(self._names)

    def find(self, patterns: str) -> str | None:
        """The first column to match one of some patterns, which are separated by spaces."""
        for pattern in patterns.split():
            if found := re.search(f"^(?:{pattern})$", self._lines, re.MULTILINE):
                return str(self._names[found[0]])
        return None

    def each(self, pattern: str, function: Callable[[str], object] = str) -> Floats:
        """A function of each cell of a column, which reads as empty if there is none."""
        name = self.find(pattern)
        return mapped(self.table[name] if name else pd.Series("", self.table.index), function)

    def is_incomplete(self, pattern: str) -> Booleans:
        """Where a percentage of a day's hours is too low."""
        name = self.find(pattern)
        return tables.numbers(self.table[name]) < COMPLETENESS if name else np.zeros(1, bool)


def _columns(header: Header, told: Columns) -> Columns:
    found = {
        role.name: str(tables.column(header.table, name).name)
        for role in fields(told)
        if (name := getattr(told, role.name))
    }
    for role, patterns in _USUAL_NAMES.items():
        names = (header.find(pattern) for pattern in patterns.split() if role not in found)
        if name := next((each for each in names if each and each not in found.values()), None):
            found[role] = name
    places = tables.coordinate_columns(header.table) or (None, None)
    return Columns(**{"x": places[0], "y": places[1], **found})


def _epa_summary(header: Header, layout: Layout) -> None:
    """A monitor's day is repeated for each duration, standard and treatment of events."""
    parts = (("statecode", 2), ("countycode", 3), ("sitenum(ber)?", 4))
    state, county, site = (header.each(name, lambda text: text.zfill(n)) for name, n in parts)  # noqa: B023
    layout.title, layout.stations = "US EPA, pre-generated", state + county + site
    layout.instruments = header.each("parametercode") + "/" + header.each("poc")
    if header.find("arithmeticmean"):
        excludes_events = header.each("eventtype", lambda text: "exclu" in text.lower())
        is_from_hours = header.each("sampleduration", lambda text: not text.startswith("24"))
        layout.rank = 2 * excludes_events + is_from_hours
        layout.rejected["from too few hours"] = header.is_incomplete("observationpercent")


def _epa_download(header: Header, layout: Layout) -> None:
    layout.title, layout.date_order = "US EPA, daily download", "mdy"
    layout.stations = header.each("(aqs)?siteid", lambda text: text.replace("-", "").zfill(9))
    layout.instruments = header.each("aqsparametercode") + "/" + header.each("poc")
    layout.rank = header.each("source", lambda text: int(text.lower() == "airnow"))
    layout.rejected["from too few hours"] = header.is_incomplete("percentcomplete")


def _eea(header: Header, layout: Layout) -> None:
    layout.title, layout.instruments = "EEA", header.each("samplingpoint")
    layout.is_daily = header.each("aggtype averagingtime", lambda text: text != "hour")
    station = header.find("airqualitystationeoicode") or layout.columns.station
    layout.columns = replace(layout.columns, station=station)


def _china(header: Header, layout: Layout) -> None:
    layout.title, layout.units = "China's national network, hourly", {"co": "mg/m3"}


def _openaq(header: Header, layout: Layout) -> None:
    layout.title = "OpenAQ"


_AGENCIES = (
    ("statecode countycode sitenum(ber)? datelocal", _epa_summary),
    ("(aqs)?siteid poc daily.*concentration", _epa_download),
    ("samplingpoint validity", _eea),
    (r"date hour type \d{4}a", _china),
    ("location(name|s?id)? parameter value (datetime)?(utc|local)|datetime", _openaq),
)
