"""Accuracy where there is no station: folds, refitting without them, and scores."""

from .folds import SCHEMES, assign_folds
from .held_out import HeldOut, cross_validate
from .leaks import leak_warnings
from .scores import Scores, score, scores_by, spatial_and_temporal_r2

__all__ = [
    "SCHEMES",
    "HeldOut",
    "Scores",
    "assign_folds",
    "cross_validate",
    "leak_warnings",
    "score",
    "scores_by",
    "spatial_and_temporal_r2",
]
