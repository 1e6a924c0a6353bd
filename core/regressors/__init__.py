"""Regressions: global, local in space or time, multiscale, and with spatial eigenvectors."""

from .gwr import GWR
from .ols import OLS

__all__ = ["GWR", "OLS"]
