"""Column names as reports print them."""

from __future__ import annotations

import pandas as pd

_LABELS = {
    "rmse": "RMSE",
    "mae": "MAE",
    "mape": "MAPE, %",
    "r2": "R²",
    "spatial_r2": "spatial R²",
    "temporal_r2": "temporal R²",
    "fit_rmse": "RMSE",
    "fit_r2": "R²",
    "adjusted_r2": "adjusted R²",
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "cv": "CV",
    "enp": "effective parameters",
    "moran_i": "residual Moran's I",
    "excess": "RMSE over the best",
    "excess_lower": "95% from",
    "excess_upper": "to",
    "real": "real difference",
}


def label(name: str) -> str:
    """
    >>> label("ADJUSTED_R2"), label("BANDWIDTH_pbl_height")
    ('adjusted R²', 'bandwidth of pbl_height')
    """
    if name.startswith("BANDWIDTH_"):
        return f"bandwidth of {name.removeprefix('BANDWIDTH_')}"
    return _LABELS.get(name.lower(), name.lower().replace("_", " ") if name.isupper() else name)


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns=label)
