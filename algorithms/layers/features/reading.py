"""A feature source as `Features`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd
from qgis.core import (
    NULL,
    QgsFeatureRequest,
    QgsField,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from ....core import tables
from ....core.errors import AirshedError
from ....core.observations.building import MAX_ROWS
from ....core.progress import checkpoint
from ...job import Job, wkt_of
from .table import Features

_FEATURES_BETWEEN_CHECKS = 5_000
_CSV = (".csv", ".tsv")


def read(job: Job, name: str) -> Features:
    """All the features of a source, in order, respecting any selection, filter and edits."""
    if path := _plain_csv(job, name):
        frame = tables.read_table(path, job.text("ENCODING") or "utf-8")
        if "WKT" not in frame:
            return Features(frame)
    source = job.read(name, "Source")
    if source is None:
        raise AirshedError(f"{name} could not be opened as a layer: {job.value(name)!r}.")
    if source.featureCount() > MAX_ROWS:
        raise AirshedError(
            f"{name} has {source.featureCount():,} features, past the limit of {MAX_ROWS:,}."
        )
    rows: list[list[Any]] = []
    geometries = []
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    for feature in source.getFeatures(QgsFeatureRequest(), unchecked):
        if len(rows) % _FEATURES_BETWEEN_CHECKS == 0:
            checkpoint()
        rows.append(feature.attributes())
        geometries.append(feature.geometry())
    if not rows:
        raise AirshedError(f"{name} has no features. Check its selection and its filter.")
    fields = {field.name(): QgsField(field) for field in source.fields()}
    columns = {name: _column(values, fields[name]) for name, values in zip(fields, zip(*rows))}
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(rows)))
    if source.wkbType() == QgsWkbTypes.Type.NoGeometry:
        return Features(frame, fields=fields)
    return Features(frame, wkt_of(source.sourceCrs()), geometries, fields=fields)


def _plain_csv(job: Job, name: str) -> str | None:
    """The path of a CSV file that QGIS has opened whole and as it is.

    Such a file is read anew: QGIS takes a title for the header, and ignores bytes it cannot decode.
    """
    given = job.value(name)
    if isinstance(given, QgsProcessingFeatureSourceDefinition):
        is_filtered = given.featureLimit != -1 or getattr(given, "filterExpression", "")
        if given.selectedFeaturesOnly or is_filtered:
            return None
        given = given.source.staticValue()
    if isinstance(given, str) and given.lower().endswith(_CSV) and Path(given).is_file():
        return given
    layer = job.algorithm.parameterAsVectorLayer({name: given}, name, job.context)
    if layer is None or layer.providerType() != "ogr" or layer.isSpatial() or layer.isModified():
        return None
    has_own_fields = layer.fields().count() == layer.dataProvider().fields().count()
    path = layer.source().split("|")[0]
    is_csv = path.lower().endswith(_CSV)
    return path if is_csv and has_own_fields and not layer.subsetString() else None


def _column(values: tuple[Any, ...], field: QgsField) -> pd.Series:
    kinds = set(map(type, values))
    if type(NULL) in kinds:
        values = tuple(None if type(value) is type(NULL) else value for value in values)
    if kinds & {QDate, QDateTime, QTime}:
        values = tuple(value.toString(Qt.DateFormat.ISODate) if value else None for value in values)
    # Integers with gaps stay objects, as floats would lose the last digits of long ids.
    is_exact = field.isNumeric() and (float in kinds or kinds == {int})
    return pd.Series(values, dtype=None if is_exact else object)
