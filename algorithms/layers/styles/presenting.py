"""Saving a style with its file, and naming and arranging layers as they enter the project."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from qgis import utils
from qgis.core import (
    Qgis,
    QgsDateTimeRange,
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QDateTime, Qt, QTimer

from ....core import periods
from ..features import Features
from .raster import RasterStyle
from .vector import VectorStyle

_FIRST_WITH_TIME_PER_BAND = 33800
_ABOVE_RASTERS = 100


@dataclass
class Styled:
    """An output that has been written, and how it should look."""

    source: str
    title: str
    style: RasterStyle | VectorStyle | None
    features: Features | None = None
    fields: dict[str, str] = field(default_factory=dict)
    """The name that each column has in the layer."""
    group: str | None = None
    """For a raster within a folder, which Processing would not load by itself."""

    def present(self, context: QgsProcessingContext) -> None:
        if isinstance(self.style, RasterStyle):
            self.style.save(Path(self.source).with_suffix(".qml"))
        elif self.style is not None:
            self._save_vector_style(context)
        if self.group and context.project():
            details = QgsProcessingContext.LayerDetails(self.title, context.project())
            context.addLayerToLoadOnCompletion(self.source, details)
        for source in context.layersToLoadOnCompletion():
            if Path(source) == Path(self.source):
                details = context.layerToLoadOnCompletionDetails(source)
                details.name, details.forceName = self.title, True
                if hasattr(details, "layerSortKey") and self.features is not None:
                    details.layerSortKey = _ABOVE_RASTERS
                details.setPostProcessor(_Arranger.keep(self))

    def style_vector(self, layer: QgsVectorLayer) -> None:
        style, features = self.style, self.features
        if style is None or isinstance(style, RasterStyle) or features is None:
            return
        for column, name in self.fields.items():
            if column != name:
                layer.setFieldAlias(layer.fields().indexOf(name), column)
        if layer.isSpatial():
            layer.setRenderer(style.renderer(layer, features.frame, self.fields))

    def offer_other_styles(self, layer: QgsVectorLayer) -> None:
        style, features = self.style, self.features
        if style is None or isinstance(style, RasterStyle) or features is None:
            return
        manager = layer.styleManager()
        # A layer that was loaded already has the styles of the earlier run.
        manager.setCurrentStyle(style.column)
        for other in style.others if layer.isSpatial() else ():
            manager.removeStyle(other.column)
            layer.setRenderer(other.renderer(layer, features.frame, self.fields))
            manager.addStyleFromLayer(other.column)
        manager.renameStyle(manager.currentStyle(), style.column)
        self.style_vector(layer)

    def _save_vector_style(self, context: QgsProcessingContext) -> None:
        path = Path(self.source.split("|")[0])
        if not path.is_file():
            if layer := QgsProcessingUtils.mapLayerFromString(self.source, context):
                self.style_vector(layer)
            return
        options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
        options.skipCrsValidation = True
        layer = QgsVectorLayer(self.source, "", "ogr", options)
        if not layer.isSpatial():
            return
        if path.suffix.lower() != ".gpkg":
            self.style_vector(layer)
            layer.saveNamedStyle(str(path.with_suffix(".qml")))
            return
        save = getattr(layer, "saveStyleToDatabaseV2", layer.saveStyleToDatabase)
        any_style: Any = self.style
        for style in (*any_style.others, any_style):
            Styled(self.source, self.title, style, self.features, self.fields).style_vector(layer)
            save(style.column, "", style is self.style, "")


class _Arranger(QgsProcessingLayerPostProcessorInterface):
    """What only a layer in a project can hold: several styles, times, and a place in the legend."""

    # QGIS keeps no Python reference, and would call a collected object's base method.
    _alive: ClassVar[list[_Arranger]] = []
    styled: Styled

    @classmethod
    def keep(cls, styled: Styled) -> _Arranger:
        arranger = cls()
        arranger.styled = styled
        cls._alive[:] = [*(each for each in cls._alive if not sip.isdeleted(each)), arranger]
        return arranger

    def postProcessLayer(self, layer: Any, context: QgsProcessingContext, feedback: Any) -> None:
        styled = self.styled
        if isinstance(styled.style, RasterStyle):
            layer.loadDefaultStyle()
            _date_bands(layer, styled.style)
        else:
            styled.offer_other_styles(layer)
        if styled.group:
            # The layer joins the legend only after this returns.
            layer_id, group, is_veil = layer.id(), styled.group, getattr(styled.style, "veil", None)
            QTimer.singleShot(0, lambda: _tuck_away(layer_id, group, on_top=bool(is_veil)))


def _date_bands(layer: QgsRasterLayer, style: RasterStyle) -> None:
    if style.times is None or len(style.times) < 2:
        return
    if Qgis.QGIS_VERSION_INT < _FIRST_WITH_TIME_PER_BAND:
        return
    starts, ends = (
        [QDateTime.fromString(f"{time}Z", Qt.DateFormat.ISODate) for time in times]
        for times in (style.times, periods.shift(style.times, style.period))
    )
    spans = [QgsDateTimeRange(start, end, True, False) for start, end in zip(starts, ends)]
    temporal = layer.temporalProperties()
    temporal.setMode(Qgis.RasterTemporalMode.FixedRangePerBand)
    temporal.setFixedRangePerBand(dict(enumerate(spans, start=1)))
    temporal.setIsActive(True)


def _tuck_away(layer_id: str, group_name: str, *, on_top: bool) -> None:
    """Move a layer into a group that is folded and switched off, so that it hides no map.

    `a: b` goes into the group's subgroup `a`, of which one shows at a time.
    """
    root = QgsProject.instance().layerTreeRoot()
    if (node := root.findLayer(layer_id)) is None:
        return
    group = root.findGroup(group_name) or root.insertGroup(0, group_name)
    subject = node.name().split(": ")[0]
    subgroup = group.findGroup(subject) or group.addGroup(subject)
    subgroup.insertChildNode(0 if on_top else -1, node.clone())
    node.parent().removeChildNode(node)
    group.setIsMutuallyExclusive(True, 0)
    group.setItemVisibilityChecked(False)
    group.setExpanded(False)
    if utils.iface:
        # The canvas misses changes made while QGIS is asking about a datum.
        utils.iface.layerTreeCanvasBridge().setCanvasLayers()
