"""The model shape, the wrappers that serve every method, and the model file."""

from .shape import Estimator, Model, Step, Summary

__all__ = ["Estimator", "Model", "Step", "Summary"]
