"""Regressions: global, local in space or time, multiscale, and with spatial eigenvectors."""

from .esf import ESF
from .glr import GLR
from .gtwr import GTWR, TWR
from .gwr import GWR
from .mgwr import MGWR
from .ols import OLS
from .term_bandwidths import read_bandwidths

__all__ = ["ESF", "GLR", "GTWR", "GWR", "MGWR", "OLS", "TWR", "read_bandwidths"]
