"""Surfaces through each period's stations."""

from .idw import IDW
from .interpolator import Interpolator

__all__ = ["IDW", "Interpolator"]
