"""Station files, as agencies publish them, into one table with a row for each station and time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from .. import tables
from ..arrays import Integers
from ..errors import AirshedError, listed
from ..progress import checkpoint
from .aggregation import COMPLETENESS
from .layouts import Columns, layout_of
from .merging import Network, Series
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
    notes: list[str]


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
    skim = tables.Skim(("date", "hour", "type"), lambda cell: pollutant_of(cell) in found.dropped)
    for done, path in enumerate(map(Path, files)):
        checkpoint(done / len(files))
        table = tables.read_table(path, encoding, skim)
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
    network = Network(sources.assign(site=site), completeness, utc_offset)
    series = {name: found.series(name) for name in found.dropped}
    kind = network.common_kind(list(series.values()))
    several = {}
    for name in series:
        series[name], several[name] = network.by_site(series[name], kind, found.dropped[name])
    table = network.table(series, kind, period, found.dropped)
    at = sites.iloc[table.pop("station")].reset_index(drop=True)
    return Imported(
        pd.concat([at.station, table, at[["name", "x", "y"]]], axis=1),
        period or kind,
        dict(found.layouts),
        {name: dict(+counts) for name, counts in found.dropped.items()},
        several,
        found.skipped,
        list(found.notes),
    )


class _Files:
    """The readings of all the files, on one list of sources."""

    def __init__(self, pollutants: Sequence[str]) -> None:
        if not all(pollutants) or not pollutants:
            raise AirshedError("POLLUTANT must name a pollutant or a column, such as pm25.")
        self.dropped: dict[str, Counter[str]] = {name: Counter() for name in pollutants}
        self.layouts: Counter[str] = Counter()
        self.skipped: list[str] = []
        self.notes: dict[str, None] = {}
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
        if others := table.table.attrs.get(tables.OTHER_SHEETS):
            note = f"Only the largest sheet of {path.name} was read, and not {listed(others)}."
            self.notes[note] = None
        if found:
            self.layouts[table.layout.title] += 1
            self.notes.update(dict.fromkeys(table.layout.notes))
        else:
            self.skipped.append(path.name)

    def sources(self) -> pd.DataFrame:
        """The distinct sources. After this, `series` refers to them."""
        for name, parts in self._parts.items():
            if not parts:
                offered = listed(self._offered, 30) or "no values"
                raise AirshedError(
                    f"No file has {name}. They have: {offered}. "
                    "Set POLLUTANT, or name the column as VALUE_FIELD."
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

    def series(self, name: str) -> Series:
        parts = self._parts.pop(name)
        return Series(
            np.concatenate([codes[p.source] for codes, p in zip(self._source_codes[name], parts)]),
            np.concatenate([part.time for part in parts]),
            np.concatenate([part.value for part in parts]),
        )


def _check_degrees(sources: pd.DataFrame) -> None:
    beyond = sources[tables.beyond_degrees(sources.x.to_numpy(float), sources.y.to_numpy(float))]
    if len(beyond):
        first = beyond.iloc[0]
        raise AirshedError(
            f"Station {first.station!r} is at {first.x:.10g}, {first.y:.10g}, which is not in "
            "degrees. Set INPUT_CRS, or check that X_FIELD and Y_FIELD are not swapped."
        )
