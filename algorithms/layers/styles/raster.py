"""Styles for rasters."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from qgis.core import (
    Qgis,
    QgsColorRampShader,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsPalettedRasterRenderer,
    QgsRasterRenderer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
)
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtXml import QDomDocument

from ....core import resources
from ....core.arrays import Floats, Times
from ....core.reports.scales import colour_limits


@dataclass(frozen=True)
class RasterStyle:
    """One colour scale for all bands or, with `veil`, a haze over the cells of one value."""

    limits: tuple[float, float] = (0.0, 1.0)
    palette: str = "sequential"
    veil: tuple[int, str] | None = None
    """The value to cover, and its label."""
    times: Times | None = None
    """The start of each band's period, for the temporal controller."""
    period: str = "all"

    @classmethod
    def fitted_to(
        cls,
        sample: Floats,
        *,
        diverging: bool = False,
        times: Times | None = None,
        period: str = "all",
    ) -> RasterStyle:
        """A scale that suits a sample of the values of all bands; about zero if `diverging`."""
        palette = "diverging" if diverging else "sequential"
        return cls(colour_limits(sample, diverging=diverging), palette, None, times, period)

    def save(self, path: Path) -> None:
        """Write a QML file. The raster is not opened, since QGIS would then scan its bands."""
        document = QDomDocument("qgis")
        root = document.appendChild(document.createElement("qgis")).toElement()
        root.setAttribute("version", Qgis.QGIS_VERSION)
        pipe = root.appendChild(document.createElement("pipe")).toElement()
        self._renderer().writeXml(document, pipe)
        path.write_text(document.toString(), encoding="utf-8")

    def _renderer(self) -> QgsRasterRenderer:
        if self.veil:
            value, label = self.veil
            cover = QgsPalettedRasterRenderer.Class(value, QColor(225, 225, 225, 190), label)
            return QgsPalettedRasterRenderer(None, 1, [cover])
        colours = [QColor(colour) for colour in resources.palette(self.palette)]
        places = np.linspace(0, 1, len(colours)).tolist()
        stops = [QgsGradientStop(*stop) for stop in zip(places, colours)][1:-1]
        low, high = self.limits
        ramp = QgsColorRampShader(
            low, high, QgsGradientColorRamp(colours[0], colours[-1], False, stops)
        )
        values = np.linspace(low, high, len(colours)).tolist()
        ramp.setColorRampItemList(
            [
                ramp.ColorRampItem(value, colour, f"{value:.3g}")
                for value, colour in zip(values, colours)
            ]
        )
        shader = QgsRasterShader(low, high)
        shader.setRasterShaderFunction(ramp)
        renderer = QgsSingleBandPseudoColorRenderer(None, 1, shader)
        renderer.setClassificationMin(low)
        renderer.setClassificationMax(high)
        return renderer
