"""Which polygons touch."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from qgis.core import QgsGeometry, QgsSpatialIndex, QgsWkbTypes

from ...core.arrays import Integers
from ...core.observations import geometry
from ...core.progress import checkpoint
from ...core.statistics import Neighbours, from_pairs
from .features import Features
from .study import Study


def has_polygons(features: Features) -> bool:
    shapes = (shape for shape in features.geometries or () if not shape.isEmpty())
    return next(shapes, QgsGeometry()).type() == QgsWkbTypes.GeometryType.PolygonGeometry


def among(study: Study, *, along_edge: bool) -> Neighbours:
    """The contiguity of any of a study's rows. A polygon that recurs by period is tested once."""
    rows, shapes = study.observations, study.features.geometries or []
    sites, site = geometry.distinct(rows.coords)
    first = rows.row[np.unique(site, return_index=True)[1]]
    links = from_pairs(_touching([shapes[row] for row in first], along_edge), len(sites))
    site_of_feature = np.zeros(len(shapes), dtype=np.int64)
    site_of_feature[rows.row] = site
    return lambda some: links[site_of_feature[some.row]][:, site_of_feature[some.row]]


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
