"""Styles for vector layers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Union

import numpy as np
import pandas as pd
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFeatureRenderer,
    QgsGraduatedSymbolRenderer,
    QgsProperty,
    QgsRendererCategory,
    QgsRendererRange,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ....core import resources
from ....core.reports.scales import class_breaks

_MARKER_MILLIMETRES = 2.8
_MUTED_PERCENT = 25


@dataclass(frozen=True)
class Graded:
    """Seven classes of a numeric column, about zero if `diverging`."""

    column: str
    diverging: bool = False
    significant: str | None = None
    """A column that is 0 where the symbol should be muted."""
    others: tuple[Graded, ...] = ()
    """Further styles, which the layer offers under Styles in its menu."""

    def renderer(
        self, layer: QgsVectorLayer, frame: pd.DataFrame, fields: Mapping[str, str]
    ) -> QgsFeatureRenderer:
        colours = resources.palette("diverging" if self.diverging else "sequential")
        values = frame[self.column].to_numpy(dtype=float, na_value=np.nan)
        breaks = class_breaks(values, len(colours), diverging=self.diverging)
        labels = [f"{low:.3g} to {high:.3g}" for low, high in zip(breaks, breaks[1:])]
        labels = [f"under {breaks[0]:.3g}", *labels, f"over {breaks[-1]:.3g}"]
        known = np.append(values[np.isfinite(values)], breaks)
        edges = [float(known.min()), *breaks, float(known.max())]
        ranges = []
        for low, high, colour, label in zip(edges, edges[1:], colours, labels):
            symbol = _symbol(layer, colour)
            if self.significant:
                flag = QgsExpression.quotedColumnRef(fields[self.significant])
                opacity = QgsProperty.fromExpression(f"if({flag} = 0, {_MUTED_PERCENT}, 100)")
                symbol.setDataDefinedProperty(QgsSymbol.Property.PropertyOpacity, opacity)
            ranges.append(QgsRendererRange(low, high, symbol, label))
        return QgsGraduatedSymbolRenderer(
            QgsExpression.quotedColumnRef(fields[self.column]), ranges
        )


@dataclass(frozen=True)
class Categories:
    """A colour and a label for each value of a column."""

    column: str
    classes: Mapping[str, tuple[str, str]]
    others: tuple[Graded, ...] = ()

    def renderer(
        self, layer: QgsVectorLayer, frame: pd.DataFrame, fields: Mapping[str, str]
    ) -> QgsFeatureRenderer:
        categories = [
            QgsRendererCategory(value, _symbol(layer, colour), label)
            for value, (colour, label) in self.classes.items()
        ]
        column = QgsExpression.quotedColumnRef(fields[self.column])
        return QgsCategorizedSymbolRenderer(column, categories)


VectorStyle = Union[Graded, Categories]


def _symbol(layer: QgsVectorLayer, colour: str) -> QgsSymbol:
    symbol = QgsSymbol.defaultSymbol(layer.geometryType())
    symbol.setColor(QColor(colour))
    if hasattr(symbol, "setSize"):
        symbol.setSize(_MARKER_MILLIMETRES)
    if hasattr(outline := symbol.symbolLayer(0), "setStrokeWidth"):
        outline.setStrokeColor(QColor("#404040"))
        outline.setStrokeWidth(0.15)
    return symbol
