"""Descriptive statistics, and tests of dependence in space and time."""

from .correlation import Correlation, correlation_matrix, pearson, ranks, spearman, varies
from .factors import bartlett_sphericity, kaiser_meyer_olkin, varimax_rotation
from .lisa import Lisa, false_discovery_rates, lisa, moran_permutation_p
from .moran import Moran, moran, residual_moran
from .weights import nearest_neighbours

__all__ = [
    "Correlation",
    "Lisa",
    "Moran",
    "bartlett_sphericity",
    "correlation_matrix",
    "false_discovery_rates",
    "kaiser_meyer_olkin",
    "lisa",
    "moran",
    "moran_permutation_p",
    "nearest_neighbours",
    "pearson",
    "ranks",
    "residual_moran",
    "spearman",
    "varies",
    "varimax_rotation",
]
