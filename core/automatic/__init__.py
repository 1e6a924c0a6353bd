"""The method that needs no choices: a Gaussian process and trees, with calibrated intervals."""

from .model import Automatic

__all__ = ["Automatic"]
