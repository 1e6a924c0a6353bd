"""Exhibits drawn with matplotlib, as SVG whose text the browser sets, in any script."""

from __future__ import annotations

import io
import math
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter

from .. import resources
from ..arrays import Floats
from ..exhibits import Bars, GridMaps, Heatmap, Lines, PointMaps, Scatter
from ..observations import geometry
from .scales import colour_limits

_WIDTH = 9.0
_MOST_DOTS = 1_500
_MOST_MARKED = 60
_MOST_LABELLED_CELLS = 400
_INK = "#5a6672"
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "airshed",
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _INK,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=resources.palette("series")),
    "legend.frameon": False,
}
# matplotlib's settings are global, and algorithms may run side by side.
_drawing = threading.Lock()


def draw(exhibit: Lines | Bars | Scatter | Heatmap | PointMaps | GridMaps) -> bytes:
    painters: dict[type, Any] = {
        Lines: _lines,
        Bars: _bars,
        Scatter: _scatter,
        Heatmap: _heatmap,
        PointMaps: _point_maps,
        GridMaps: _grid_maps,
    }
    image = io.BytesIO()
    with _drawing, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
        figure = painters[type(exhibit)](exhibit)
        figure.savefig(image, format="svg", dpi=130, metadata={"Date": None})
    return image.getvalue()


def _lines(lines: Lines) -> Figure:
    figure, (axes,) = _panels(1, width=7.5, height=3.0)
    marker = "." if len(lines.x) <= _MOST_MARKED else None
    for name, values in lines.series.items():
        (line,) = axes.plot(lines.x, values, marker=marker, linewidth=1.3, label=_plain(name))
        if name in lines.bands:
            axes.fill_between(lines.x, *lines.bands[name], color=line.get_color(), alpha=0.18, lw=0)
    for name, (x, y) in lines.dots.items():
        axes.plot(x, y, "o", markersize=3.5, label=_plain(name))
    if lines.mark_x is not None:
        axes.axvline(lines.mark_x, color=_INK, linestyle="--", linewidth=0.9)
    for level in lines.rules_y:
        axes.axhline(level, color=_INK, linestyle=":", linewidth=0.9)
    if lines.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))
    elif np.asarray(lines.x).dtype.kind == "i":
        axes.xaxis.get_major_locator().set_params(integer=True)
    elif np.asarray(lines.x).dtype.kind == "M":
        axes.xaxis.set_major_locator(locator := AutoDateLocator())
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.set(xlabel=_plain(lines.x_label), ylabel=_plain(lines.y_label))
    if len(lines.series) + len(lines.dots) > 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _bars(bars: Bars) -> Figure:
    count = len(bars.series)
    figure, (axes,) = _panels(1, width=7.5, height=0.9 + len(bars.labels) * (0.14 + 0.11 * count))
    places, thickness = np.arange(len(bars.labels)), 0.8 / count
    for number, (name, values) in enumerate(bars.series.items()):
        centres = places + (number - (count - 1) / 2) * thickness
        axes.barh(centres, np.where(np.isfinite(values), values, 0), thickness, label=_plain(name))
        if bars.whiskers and number == 0:
            axes.hlines(centres, *bars.whiskers, color="black", linewidth=1)
    if bars.rule is not None:
        axes.axvline(bars.rule, color=_INK, linestyle="--", linewidth=0.9)
    axes.set_yticks(places, list(map(_plain, bars.labels)))
    axes.set(xlabel=_plain(bars.value_label), ylim=(len(places) - 0.4, -0.6))
    if count > 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _scatter(scatter: Scatter) -> Figure:
    count = len(scatter.panels)
    side = 3.9 if count < 3 else _WIDTH / 3
    figure, panels = _panels(count, width=side, height=side, across=3)
    everything = np.concatenate([values for pair in scatter.panels.values() for values in pair])
    shared = _span(everything)
    for axes, (name, (x, y)) in zip(panels, scatter.panels.items()):
        known = np.isfinite(x) & np.isfinite(y)
        x, y = x[known], y[known]
        spans = (shared, shared) if scatter.identity else (_span(x), _span(y))
        if len(x) > _MOST_DOTS:
            counts = np.histogram2d(y, x, 90, spans[::-1])[0]
            extent = (*spans[0], *spans[1])
            look = {"aspect": "auto", "interpolation": "none", "origin": "lower"}
            axes.imshow(counts, cmap="viridis", norm=LogNorm(), extent=extent, **look)
        else:
            axes.plot(x, y, "o", markersize=3, alpha=0.55, markeredgewidth=0, rasterized=True)
        if scatter.identity:
            axes.plot(shared, shared, color=_INK, linewidth=0.8)
        elif len(x) > 1 and np.ptp(x):
            line = np.polynomial.Polynomial.fit(x, y, 1)
            axes.plot(spans[0], line(np.array(spans[0])), color=_INK, linewidth=0.8)
        axes.set(title=_plain(name), xlim=spans[0], ylim=spans[1])
        axes.set(xlabel=_plain(scatter.x_label), ylabel=_plain(scatter.y_label))
    return figure


def _heatmap(heatmap: Heatmap) -> Figure:
    frame = heatmap.frame
    width, height = min(_WIDTH, 2.6 + 0.5 * frame.shape[1]), min(12, 1.4 + 0.3 * len(frame))
    figure, (axes,) = _panels(1, width=width, height=height)
    values = frame.to_numpy(dtype=float)
    image = axes.imshow(
        values, _colours(True), vmin=-1, vmax=1, aspect="auto", interpolation="none"
    )
    axes.set_xticks(range(frame.shape[1]), list(map(_plain, frame)), rotation=40, ha="right")
    axes.set_yticks(range(len(frame)), list(map(_plain, frame.index)))
    for (row, column), value in np.ndenumerate(
        values if values.size <= _MOST_LABELLED_CELLS else []
    ):
        colour, text = "white" if abs(value) > 0.7 else "black", f"{value:.2f}".replace("nan", "")
        axes.text(
            column, row, text, ha="center", va="center", color=colour, size=7.5, in_layout=False
        )
    figure.colorbar(image, ax=axes, shrink=0.8)
    return figure


def _point_maps(maps: PointMaps) -> Figure:
    count = len(maps.panels)
    across = 4 if count > 6 else 3
    width = 4.6 if count == 1 else _WIDTH / across
    figure, panels = _panels(count, width=width, height=0.8 * width, across=across)
    east, north = geometry.flatten(maps.coords).T
    size = float(np.clip(700 * width / len(east), 3, 30))
    for axes, (name, values) in zip(panels, maps.panels.items()):
        low, high = colour_limits(values, diverging=maps.diverging)
        look = {"cmap": _colours(maps.diverging), "edgecolors": _INK, "linewidths": 0.15}
        dots = axes.scatter(east, north, size, values, vmin=low, vmax=high, rasterized=True, **look)
        axes.set(title=_plain(name), aspect="equal")
        axes.set_axis_off()
        figure.colorbar(
            dots, ax=axes, shrink=0.7, ticks=[low, (low + high) / 2, high], format="%.3g"
        )
    return figure


def _grid_maps(maps: GridMaps) -> Figure:
    grids = list(maps.panels.values())
    across = min(len(grids), 4 if len(grids) > 6 else 3)
    rows, columns = grids[0].shape
    shape = float(np.clip(maps.aspect * rows / columns, 0.3, 1.5))
    width = min(_WIDTH / across, 5.5 / shape)
    figure, panels = _panels(
        len(grids), width=width, height=0.88 * width * shape + 0.25, across=across
    )
    low, high = maps.limits or colour_limits(np.array(grids))
    for axes, (name, values) in zip(panels, maps.panels.items()):
        look = {"aspect": maps.aspect, "interpolation": "none", "extent": (0, columns, rows, 0)}
        image = axes.imshow(values, _colours(False), vmin=low, vmax=high, **look)
        if maps.stations is not None:
            dots = {
                "markersize": float(np.clip(9 * width / len(maps.stations) ** 0.5, 1, 3.5)),
                "markeredgewidth": 0,
                "rasterized": True,
            }
            axes.plot(*maps.stations.T, "o", color="#1d2730", scalex=False, scaley=False, **dots)
        axes.set_title(_plain(name))
        axes.set_axis_off()
    figure.colorbar(image, ax=panels, shrink=0.75, label=_plain(maps.value_label), extend="both")
    return figure


def _panels(
    count: int, *, width: float, height: float, across: int = 1
) -> tuple[Figure, list[Any]]:
    across = min(across, count)
    down = math.ceil(count / across)
    figure = Figure((width * across, height * down), constrained_layout=True)
    cells = figure.add_gridspec(down, across)
    return figure, [figure.add_subplot(cells[number]) for number in range(count)]


def _span(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    margin = 0.03 * (high - low) or 0.5
    return low - margin, high + margin


def _colours(diverging: bool) -> LinearSegmentedColormap:
    name = "diverging" if diverging else "sequential"
    return LinearSegmentedColormap.from_list(name, resources.palette(name))


def _plain(text: object) -> str:
    """Users' text, which matplotlib must not take for mathematics or for a hidden label."""
    return str(text).replace("$", r"\$").replace("_", "\u200b_", str(text).startswith("_"))
