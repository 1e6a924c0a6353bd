"""Layers into arrays and tables, and results into styled layers. Modules load on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...core.lazy import submodules

__all__ = [
    "contiguity",
    "covariates",
    "features",
    "maps",
    "places",
    "points",
    "rasters",
    "study",
    "styles",
]

if TYPE_CHECKING:
    from . import contiguity, covariates, features, maps, places, points, rasters, study, styles
else:
    __getattr__ = submodules(__name__, __all__)
