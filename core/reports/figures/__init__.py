"""Exhibits drawn with matplotlib, as SVG whose text the browser sets, in any script."""

from __future__ import annotations

import io
import threading
import warnings
from typing import Any

import matplotlib
from matplotlib.rcsetup import cycler

from ... import resources
from ...exhibits import Bars, GridMaps, Heatmap, Lines, PointMaps, Scatter
from . import charts, maps
from .sheet import FONT_POINTS, INK

_PAINTERS: dict[type, Any] = {
    Lines: charts.draw_lines,
    Bars: charts.draw_bars,
    Scatter: charts.draw_scatter,
    Heatmap: maps.draw_heatmap,
    PointMaps: maps.draw_points,
    GridMaps: maps.draw_grids,
}
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "airshed",
    "font.size": FONT_POINTS,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": INK,
    "axes.titley": 1.0,  # Or else every tick is measured to place the title.
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(ls=["-", "--", ":"]) * cycler(color=resources.palette("series")),
    "image.composite_image": False,
    "legend.frameon": False,
}
# matplotlib's settings are global, and algorithms may run side by side.
_drawing = threading.Lock()


def draw(exhibit: Lines | Bars | Scatter | Heatmap | PointMaps | GridMaps) -> bytes:
    image = io.BytesIO()
    with _drawing, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
        sheet = _PAINTERS[type(exhibit)](exhibit)
        sheet.figure.savefig(image, format="svg", dpi=130, metadata={"Date": None})
    return image.getvalue()
