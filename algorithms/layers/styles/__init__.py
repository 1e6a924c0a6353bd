"""How results look. A style is saved with its file, so it holds wherever that is opened."""

from .presenting import Styled
from .raster import RasterStyle
from .vector import Categories, Graded, VectorStyle

__all__ = ["Categories", "Graded", "RasterStyle", "Styled", "VectorStyle"]
