"""Figures with axes: lines, bars and scatter plots."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from ...arrays import Floats
from ...exhibits import Bars, Lines, Scatter
from ...progress import checkpoint
from .sheet import INK, PAGE_WIDTH, TITLE_HEIGHT, Margins, Sheet, plain, widest

_MOST_DOTS = 1_500
_MOST_MARKED = 60
_FEWEST_TO_CLOSE_IN = 10
_DENSITY_CELLS = 90
_LEGEND_LINE = 0.19
_BAND: Any = {"alpha": 0.18, "linewidth": 0}
_RULE: Any = {"color": INK, "linestyle": "--", "linewidth": 0.9}


def draw_lines(lines: Lines) -> Sheet:
    names = {*lines.series, *lines.dots, *lines.bands}
    size = (6.2, max(2.3, _LEGEND_LINE * len(names)))
    sheet = Sheet(size, Margins(0.85, 0.5, 0.25, 0.2), key=_legend_width(names))
    axes = sheet.axes(sheet.panels[0], lines.x_label, lines.y_label)
    for name in lines.bands.keys() - lines.series.keys():
        axes.fill_between(lines.x, *lines.bands[name], color=INK, label=plain(name), **_BAND)
    for name, values in lines.series.items():
        marked = None if len(values) <= _MOST_MARKED else _is_alone(values)
        (line,) = axes.plot(
            lines.x, values, marker=".", markevery=marked, linewidth=1.3, label=plain(name)
        )
        if name in lines.bands:
            axes.fill_between(lines.x, *lines.bands[name], color=line.get_color(), **_BAND)
    for name, (x, y) in lines.dots.items():
        axes.plot(x, y, marker="o", linestyle="", markersize=3.5, label=plain(name))
    if lines.mark_x is not None:
        axes.axvline(lines.mark_x, **_RULE)
    for level in lines.rules_y:
        axes.axhline(level, color=INK, linestyle=":", linewidth=0.9)
    if lines.log_x and lines.mark_x is not None:
        _close_in_on_least(axes, lines)
    _tick_x(axes, lines)
    axes.locator_params("y", nbins=6)
    _legend(axes, names)
    return sheet


def draw_bars(bars: Bars) -> Sheet:
    count, places = len(bars.series), np.arange(len(bars.labels))
    size = (5.0, (len(places) + 0.2) * (0.14 + 0.11 * count))
    margins = Margins(widest(bars.labels) + 0.15, 0.5, 0.3, 0.1)
    sheet = Sheet(size, margins, key=_legend_width(bars.series))
    (panel,) = sheet.panels
    axes, thickness = sheet.axes(panel, bars.value_label, ""), 0.8 / count
    for number, (name, values) in enumerate(bars.series.items()):
        centres = places + (number - (count - 1) / 2) * thickness
        axes.barh(centres, np.where(np.isfinite(values), values, 0), thickness, label=plain(name))
        if bars.whiskers and number == 0:
            axes.hlines(centres, *bars.whiskers, color="black", linewidth=1)
    if bars.rule is not None:
        axes.axvline(bars.rule, **_RULE)
    axes.set(yticks=[], ylim=(len(places) - 0.4, -0.6))
    for place, label in enumerate(bars.labels):
        down = panel.height * (place + 0.6) / (len(places) + 0.2)
        sheet.write(panel.left - 0.08, panel.top - down, label, ha="right")
    axes.locator_params("x", nbins=6)
    _legend(axes, bars.series)
    return sheet


def draw_scatter(scatter: Scatter) -> Sheet:
    count, margins = len(scatter.panels), Margins(0.65, 0.5, 0.2, TITLE_HEIGHT)
    side = 3.1 if count in (1, 2, 4) else PAGE_WIDTH / 3 - margins.left - margins.right
    sheet = Sheet((side, side), margins, count=count, across=2 if count == 4 else 3)
    shared = _span(np.concatenate([values for pair in scatter.panels.values() for values in pair]))
    for panel, (name, (x, y)) in zip(sheet.panels, scatter.panels.items()):
        checkpoint()
        known = np.isfinite(x) & np.isfinite(y)
        x, y = x[known], y[known]
        across, up = (shared, shared) if scatter.identity else (_span(x), _span(y))
        axes = sheet.axes(panel, scatter.x_label, scatter.y_label)
        axes.set(xlim=across, ylim=up)
        if len(x) > _MOST_DOTS:
            counts = np.histogram2d(y, x, _DENSITY_CELLS, (up, across))[0]
            look = {"aspect": "auto", "interpolation": "none", "origin": "lower"}
            axes.imshow(counts, cmap="viridis", norm=LogNorm(), extent=(*across, *up), **look)
        else:
            axes.plot(x, y, "o", markersize=3, alpha=0.55, markeredgewidth=0, rasterized=True)
        if scatter.identity:
            axes.plot(shared, shared, "-", color=INK, linewidth=0.8)
        elif len(x) > 1 and np.ptp(x):
            line = np.polynomial.Polynomial.fit(x, y, 1)
            axes.plot(across, line(np.array(across)), "-", color=INK, linewidth=0.8)
        axes.locator_params(nbins=5)
        sheet.entitle(panel, name)
    return sheet


def _close_in_on_least(axes: Any, lines: Lines) -> None:
    """A search's worst tries are so bad that they would flatten the rest."""
    tried = np.concatenate([*lines.series.values(), *(y for _, y in lines.dots.values())])
    tried = tried[np.isfinite(tried)]
    if len(tried) >= _FEWEST_TO_CLOSE_IN:
        reach = 3 * (np.quantile(tried, 0.8) - tried.min())
        if 0 < reach < np.ptp(tried):
            axes.set_ylim(tried.min() - 0.05 * reach, tried.min() + reach)


def _tick_x(axes: Any, lines: Lines) -> None:
    kind = np.asarray(lines.x).dtype.kind
    if lines.log_x:
        axes.set_xscale("log")
        decades = np.ptp(np.log10(axes.get_xlim()))
        steps = (1,) if decades > 3 else (1, 2, 5) if decades > 1.3 else (1, 2, 3, 5, 7)
        axes.xaxis.set_major_locator(LogLocator(subs=steps) if decades > 0.5 else MaxNLocator(5))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter("{x:,.10g}")
    elif kind == "M":
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=9))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    elif kind == "i":
        axes.locator_params("x", integer=True)


def _is_alone(values: Floats) -> list[bool]:
    """Which values have a gap on both sides, so that a line would not show them."""
    known = np.pad(np.isfinite(values), 1)
    return list((known[1:-1] & ~known[:-2] & ~known[2:]).tolist())


def _legend_width(names: Collection[str]) -> float:
    return widest(names) + 0.4 if len(names) > 1 else 0.0


def _legend(axes: Any, names: Collection[str]) -> None:
    if len(names) > 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)


def _span(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    margin = 0.03 * (high - low) or 0.5
    return low - margin, high + margin
