"""A feature source as `Features`."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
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
_CSV = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm")


def read(job: Job, name: str) -> Features:
    """All the features of a source, in order, respecting any selection, filter and edits."""
    frame = _from_file(job, name)
    return _from_source(job, name) if frame is None or "WKT" in frame else Features(frame)


def _from_file(job: Job, name: str) -> pd.DataFrame | None:
    """A CSV file or a workbook, read anew.

    QGIS takes a title for the header, ignores bytes that it cannot decode, and is four years out
    on the dates of a workbook from an old Mac.
    """
    path, *options = _whole_source(job, name).split("|")
    if path.lower().endswith(_CSV):
        return tables.read_table(path, job.text("ENCODING") or "utf-8")
    if not (path.lower().endswith(_WORKBOOKS) and find_spec("openpyxl")):
        return None
    chosen = dict(option.partition("=")[::2] for option in options)
    sheet = chosen.get("layername") or int(chosen.get("layerid", 0))
    return _typed(tables.read_table(path, sheet=sheet))


def _typed(cells: pd.DataFrame) -> pd.DataFrame:
    """With numbers and dates as such, and any column that mixes them with words as text."""
    frame = cells.infer_objects()
    for position in np.flatnonzero(frame.dtypes == "object"):
        frame.isetitem(position, frame.iloc[:, position].map(str, na_action="ignore"))
    return frame


def _from_source(job: Job, name: str) -> Features:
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


def _whole_source(job: Job, name: str) -> str:
    """The source of a table that is wanted whole and as its file has it; otherwise ""."""
    given = job.value(name)
    if isinstance(given, QgsProcessingFeatureSourceDefinition):
        is_filtered = given.featureLimit != -1 or getattr(given, "filterExpression", "")
        if given.selectedFeaturesOnly or is_filtered:
            return ""
        given = given.source.staticValue()
    if (
        isinstance(given, str)
        and given.lower().endswith(_CSV + _WORKBOOKS)
        and Path(given).is_file()
    ):
        return given
    layer = job.algorithm.parameterAsVectorLayer({name: given}, name, job.context)
    if layer is None or layer.providerType() != "ogr" or layer.isSpatial() or layer.isModified():
        return ""
    has_own_fields = layer.fields().count() == layer.dataProvider().fields().count()
    return str(layer.source()) if has_own_fields and not layer.subsetString() else ""


def _column(values: tuple[Any, ...], field: QgsField) -> pd.Series:
    kinds = set(map(type, values))
    if type(NULL) in kinds:
        values = tuple(None if type(value) is type(NULL) else value for value in values)
    if kinds & {QDate, QDateTime, QTime}:
        values = tuple(value.toString(Qt.DateFormat.ISODate) if value else None for value in values)
    # Integers with gaps stay objects, as floats would lose the last digits of long ids.
    is_exact = field.isNumeric() and (float in kinds or kinds == {int})
    return pd.Series(values, dtype=None if is_exact else object)
