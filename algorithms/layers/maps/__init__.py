"""From a fitted model to rasters: where and when, tile by tile, and written out."""

from .drawing import draw, raster_file
from .planning import choose_grid, is_wanted, plan

__all__ = ["choose_grid", "draw", "is_wanted", "plan", "raster_file"]
