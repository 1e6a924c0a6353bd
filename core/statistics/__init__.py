"""Descriptive statistics, and tests of dependence in space and time."""

from .moran import Moran, moran, residual_moran

__all__ = ["Moran", "moran", "residual_moran"]
