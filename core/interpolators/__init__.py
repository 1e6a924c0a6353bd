"""Surfaces through each period's stations."""

from .idw import IDW
from .interpolator import Interpolator
from .kernels import BASES, VARIOGRAMS
from .kriging import Kriging
from .rbf import BASIS_TITLES, RBF

__all__ = ["BASES", "BASIS_TITLES", "IDW", "RBF", "VARIOGRAMS", "Interpolator", "Kriging"]
