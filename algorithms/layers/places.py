"""Where each row of a layer or table is."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from qgis.core import QgsGeometry, QgsWkbTypes

from ...core import tables
from ...core.arrays import Floats
from ...core.errors import AirshedError
from ...core.observations import geometry
from ..job import Job
from .features import Features
from .rasters import WGS84, is_geographic, transform_points


@dataclass(frozen=True)
class Places:
    """Positions as the layer has them; NaN for a row that has none."""

    x: Floats
    y: Floats
    crs: str
    """As WKT; "" if there is none."""

    def coords(self, planar_crs: str | None) -> Floats:
        """What the core measures distances in: on the ground, or in `planar_crs` if that is set."""
        if planar_crs is None:
            return geometry.earth_centred(*self.in_crs(WGS84))
        return np.column_stack(self.in_crs(planar_crs) if planar_crs else (self.x, self.y))

    def in_crs(self, crs: str) -> tuple[Floats, Floats]:
        if crs == self.crs:
            return self.x, self.y
        if not self.crs:
            raise AirshedError("The coordinates have no CRS, and are not degrees. Set INPUT_CRS.")
        x, y = transform_points(self.x, self.y, self.crs, crs)
        lost = np.flatnonzero(np.isfinite(self.x + self.y) & ~np.isfinite(x + y))
        if len(lost):
            raise AirshedError(
                f"Row {lost[0] + 1} is at {self.x[lost[0]]:.10g}, {self.y[lost[0]]:.10g}, which is "
                "not a place in its CRS. Check the layer's CRS, or INPUT_CRS."
            )
        return x, y

    @classmethod
    def of(cls, coords: Floats, planar_crs: str | None) -> Places:
        """The inverse of `coords`."""
        if planar_crs is None:
            return cls(*geometry.geographic(coords), WGS84)
        return cls(coords[:, 0], coords[:, 1], planar_crs)


def locate(job: Job, features: Features) -> tuple[Features, Places]:
    """The places of the rows, and the features with points there if they had no geometry."""
    named = [name for name in (job.text("X_FIELD"), job.text("Y_FIELD")) if name]
    if len(named) == 1:
        raise AirshedError("Give both X_FIELD and Y_FIELD, or neither.")
    if features.geometries is not None and not named:
        x, y = np.array([_centre(shape) for shape in features.geometries]).T
        crs = features.crs or job.crs("INPUT_CRS") or (WGS84 if _are_degrees(x, y) else "")
        if crs and is_geographic(crs) and not _are_degrees(x, y):
            raise AirshedError(
                "The layer's CRS is in degrees, but its coordinates are not. Set the layer's CRS."
            )
        return replace(features, crs=crs), Places(x, y, crs)
    places = _from_fields(job, features, (named[0], named[1]) if named else None)
    if features.geometries is None:
        features = replace(features, crs=places.crs, xy=np.column_stack([places.x, places.y]))
    return features, places


def _from_fields(job: Job, features: Features, names: tuple[str, str] | None) -> Places:
    frame, crs = features.frame, job.crs("INPUT_CRS")
    names = names or tables.coordinate_columns(frame)
    claims_degrees = is_geographic(crs) if crs else not names or "lat" in "".join(names).lower()
    if names is None or claims_degrees:
        return Places(*tables.longitude_latitude(frame, names), crs or WGS84)
    x, y = (tables.numbers(tables.column(frame, name)) for name in names)
    return Places(x, y, crs or (WGS84 if _are_degrees(x, y) else ""))


def _are_degrees(x: Floats, y: Floats) -> bool:
    return not ((np.abs(x) > 360).any() or (np.abs(y) > 90).any())


def _centre(shape: QgsGeometry) -> tuple[float, float]:
    if shape.isEmpty():
        return np.nan, np.nan
    is_point = QgsWkbTypes.flatType(shape.wkbType()) == QgsWkbTypes.Type.Point
    point = (shape if is_point else shape.centroid()).asPoint()
    return point.x(), point.y()
