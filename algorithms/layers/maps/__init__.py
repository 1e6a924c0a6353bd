"""From a fitted model to rasters: where and when, tile by tile, and written out."""

from .drawing import draw
from .folders import draw_variables
from .planning import choose_grid, is_wanted, plan

__all__ = ["choose_grid", "draw", "draw_variables", "is_wanted", "plan"]
