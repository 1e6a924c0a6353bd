"""Changes to the predictors that chain in front of any model, and are refitted with it."""

from .gra import GRA
from .interpolate_fields import InterpolateFields
from .lag import Lag
from .pca import PCA
from .screening import Screening
from .spearman import Spearman
from .vif import VIF

__all__ = ["GRA", "PCA", "VIF", "InterpolateFields", "Lag", "Screening", "Spearman"]
