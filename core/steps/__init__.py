"""Changes to the predictors that chain in front of any model, and are refitted with it."""

from .by_period import ByPeriod
from .gra import GRA
from .interpolate_fields import InterpolateFields
from .lag import Lag
from .pca import PCA
from .screening import Screening, complete_rows
from .spearman import Spearman
from .vif import VIF

__all__ = [
    "GRA",
    "PCA",
    "VIF",
    "ByPeriod",
    "InterpolateFields",
    "Lag",
    "Screening",
    "Spearman",
    "complete_rows",
]
