"""Airshed's statistics, as a library that needs neither QGIS nor GDAL.

Data flows one way: a table becomes `observations`, passes through `steps` to one of the
`regressors`, `interpolators` or `ensembles`, is judged by `validation` and told in `reports`.

Subpackages load on first use, as SciPy's do, which keeps pandas and SciPy out of QGIS's start.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = [
    "automatic",
    "engine",
    "ensembles",
    "exhibits",
    "exposure",
    "interpolators",
    "models",
    "observations",
    "periods",
    "prepare",
    "recipes",
    "regressors",
    "reports",
    "statistics",
    "steps",
    "tables",
    "validation",
]

if TYPE_CHECKING:
    from . import (
        automatic,
        engine,
        ensembles,
        exhibits,
        exposure,
        interpolators,
        models,
        observations,
        periods,
        prepare,
        recipes,
        regressors,
        reports,
        statistics,
        steps,
        tables,
        validation,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name in __all__:
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
