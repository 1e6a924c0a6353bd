"""Vector layers and tables as data frames, and back."""

from .reading import read
from .table import Features
from .writing import write

__all__ = ["Features", "read", "write"]
