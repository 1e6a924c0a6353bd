"""Models made of others: trees, two stages, residual correction and intervals."""

from .forest import Forest
from .growing import fit_boosted, fit_forest

__all__ = ["Forest", "fit_boosted", "fit_forest"]
