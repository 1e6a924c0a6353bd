"""The model shape, the wrappers that serve every method, and the model file."""

from .assembly import assemble, supplied_predictors
from .files import ModelFile, StepsFile
from .loglog import LogLog
from .piecewise import Piecewise
from .pipeline import Only, Pipeline
from .shape import Estimator, Model, Step, Summary

__all__ = [
    "Estimator",
    "LogLog",
    "Model",
    "ModelFile",
    "Only",
    "Piecewise",
    "Pipeline",
    "Step",
    "StepsFile",
    "Summary",
    "assemble",
    "supplied_predictors",
]
