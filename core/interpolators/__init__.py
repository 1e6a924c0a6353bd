"""Surfaces through each period's stations."""

from .distances import for_each_block
from .fields import field_exhibits
from .idw import IDW
from .interpolator import Interpolator
from .kernels import BASES, VARIOGRAMS
from .kriging import Kriging
from .rbf import BASIS_TITLES, RBF
from .readings import Readings

__all__ = [
    "BASES",
    "BASIS_TITLES",
    "IDW",
    "RBF",
    "VARIOGRAMS",
    "Interpolator",
    "Kriging",
    "Readings",
    "field_exhibits",
    "for_each_block",
]
