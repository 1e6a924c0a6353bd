"""Which station each source of readings belongs to, and where that is."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from .. import tables
from ..arrays import Integers
from ..errors import AirshedError
from ..observations import geometry
from .layouts import Columns, Header, layout_of

_ONE_SITE_METRES = 1_000


def with_list(sources: pd.DataFrame, listed: pd.DataFrame, told: Columns) -> pd.DataFrame:
    """The sources with the places and names in a station list, joined on the column that fits."""
    wanted = [_code(station) for station in sources.station]
    codes = [[_code(text) for text in tables.labels(cells)] for _, cells in listed.items()]
    key = max(codes, key=lambda column: len(set(column) & set(wanted) - {""}))
    names = (told.x, told.y) if told.x and told.y else tables.coordinate_columns(listed)
    if names is None:
        raise AirshedError(
            "STATION_LIST has no columns named like longitude and latitude. Name them as X_FIELD "
            "and Y_FIELD."
        )
    x, y = (tables.numbers(tables.column(listed, name)) for name in names)
    # Where a station is listed twice, its last entry with a place counts.
    position = {key[row]: row for row in np.argsort(np.isfinite(x + y), kind="stable") if key[row]}
    row = np.array([position.get(code, -1) for code in wanted])
    if (row < 0).all():
        raise AirshedError(
            f"No column of STATION_LIST holds the stations' codes, such as {sources.station[0]!r}."
        )
    placed = (row >= 0) & np.isfinite(x + y)[row]
    joined = sources.assign(
        x=np.where(placed, x[row], sources.x), y=np.where(placed, y[row], sources.y)
    )
    name, site = layout_of(listed, Columns()).columns.name, Header(listed).find(".*eoicode")
    for role, column in (("name", name), ("station", site)):
        if column:
            text = tables.labels(listed[column])[row]
            joined[role] = np.where((row >= 0) & (text != ""), text, joined[role])
    return joined


def sites_of(sources: pd.DataFrame, in_degrees: bool) -> tuple[pd.DataFrame, Integers]:
    """The sites (`station`, `name`, `x`, `y`) in order, and each source's.

    Places of one code that lie over a kilometre apart are different sites, and are numbered.
    """
    x, y = sources.x.to_numpy(float), sources.y.to_numpy(float)
    coords = geometry.earth_centred(x, y) if in_degrees else np.column_stack([x, y])
    stations = sources.station.to_numpy(object)
    anchors: dict[str, list[int]] = {}
    anchor = np.empty(len(sources), dtype=np.int64)
    for source in np.lexsort((y, x)):  # Those with no place come last.
        station = stations[source] or f"{x[source]:.10g} {y[source]:.10g}"
        known = anchors.setdefault(station, [])
        distances = np.linalg.norm(coords[known] - coords[source], axis=1)
        near = np.flatnonzero(~(distances > _ONE_SITE_METRES))
        if not len(near):
            known.append(source)
        anchor[source] = known[near[0]] if len(near) else source
    labels = {
        source: f"{station} ({number})" if len(known) > 1 else station
        for station, known in sorted(anchors.items())
        for number, source in enumerate(known, 1)
    }
    sites = sources.iloc[list(labels)][["name", "x", "y"]].reset_index(drop=True)
    sites.insert(0, "station", pd.Series(list(labels.values()), dtype=object))
    return sites, pd.Index(list(labels)).get_indexer(anchor)


def _code(text: str) -> str:
    """Less what lists leave off: the EEA's country, and zeros that a spreadsheet has dropped."""
    return re.sub(r"^[a-z]{2}/|^0+(?=\d+$)", "", text.casefold())
