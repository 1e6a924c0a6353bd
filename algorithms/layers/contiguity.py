"""Which polygons touch."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from qgis.core import QgsGeometry, QgsSpatialIndex, QgsWkbTypes
from scipy.sparse import csr_matrix

from ...core.arrays import Integers
from ...core.observations import Observations, geometry
from ...core.progress import checkpoint
from ...core.statistics import from_pairs
from .features import Features
from .study import Study


def has_polygons(features: Features) -> bool:
    shapes = (shape for shape in features.geometries or () if not shape.isEmpty())
    return next(shapes, QgsGeometry()).type() == QgsWkbTypes.GeometryType.PolygonGeometry


class Contiguity:
    """Called with any of a study's rows, it gives their neighbours."""

    def __init__(self, study: Study, *, along_edge: bool) -> None:
        rows, shapes = study.observations, study.features.geometries or []
        # A polygon that recurs by period is tested once.
        sites, site = geometry.distinct(rows.coords)
        first = rows.row[np.unique(site, return_index=True)[1]]
        pairs = _touching([shapes[row] for row in first], along_edge)
        self.any_touch = bool(len(pairs))
        self._links = from_pairs(pairs, len(sites))
        self._site_of_feature = np.zeros(len(shapes), dtype=np.int64)
        self._site_of_feature[rows.row] = site

    def __call__(self, rows: Observations) -> csr_matrix:
        site = self._site_of_feature[rows.row]
        return self._links[site][:, site]


def _touching(polygons: Sequence[QgsGeometry], along_edge: bool) -> Integers:
    """The (n, 2) pairs that meet at any point or, if `along_edge`, along some length.

    They need not share vertices, as they would not where a boundary ends on the side of another.
    """
    shapes = [shape if shape.isGeosValid() else shape.makeValid() for shape in polygons]
    earlier, pairs = QgsSpatialIndex(), []
    for number, shape in enumerate(shapes):
        checkpoint()
        prepared = QgsGeometry.createGeometryEngine(shape.constGet())
        prepared.prepareGeometry()
        for other in earlier.intersects(shape.boundingBox()):
            meets = prepared.intersects(shapes[other].constGet())
            if meets and (not along_edge or shape.intersection(shapes[other]).length() > 0):
                pairs.append((number, other))
        earlier.addFeature(number, shape.boundingBox())
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)
