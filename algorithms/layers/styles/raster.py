"""Styles for rasters."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.core import (
    QgsColorRampShader,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsPalettedRasterRenderer,
    QgsRasterLayer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
)
from qgis.PyQt.QtGui import QColor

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

    def apply(self, layer: QgsRasterLayer) -> None:
        if self.veil:
            value, label = self.veil
            cover = QgsPalettedRasterRenderer.Class(value, QColor(225, 225, 225, 190), label)
            layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, [cover]))
            return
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
        renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)
        renderer.setClassificationMin(low)
        renderer.setClassificationMax(high)
        layer.setRenderer(renderer)
