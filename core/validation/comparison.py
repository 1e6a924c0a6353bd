"""Several models on the same folds and the same rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..errors import AirshedError
from ..models import Model
from ..observations import Observations
from ..progress import share_of_progress
from ..statistics import residual_moran
from .held_out import HeldOut, cross_validate
from .scores import score, spatial_and_temporal_r2

_RESAMPLES = 2_000
_MOST_PERIODS_FOR_MORAN = 60


@dataclass(frozen=True)
class Comparison:
    """A line for each model, best first, and the predictions behind it."""

    table: pd.DataFrame
    held_out: dict[str, HeldOut]


def compare(
    models: Mapping[str, Model], observations: Observations, folds: Integers, *, seed: int = 0
) -> Comparison:
    """Rank models by held-out RMSE, on the rows that all of them predict.

    `excess` is a model's RMSE less the best one's. Its 95% interval is from resampling whole
    stations, as their rows are not independent; the difference is `real` if that excludes zero.
    """
    held_out, in_sample = {}, {}
    for done, (name, model) in enumerate(models.items()):
        with share_of_progress(done, len(models)):
            held_out[name] = cross_validate(model, observations, folds)
            in_sample[name] = _in_sample(model, observations)
    shared = np.isfinite([each.predicted for each in held_out.values()]).all(axis=0)
    if not shared.any():
        raise AirshedError("There is no row that all the methods predict. Set GAPS to refit.")
    held_out = {
        name: replace(each, predicted=np.where(shared, each.predicted, np.nan))
        for name, each in held_out.items()
    }
    held_out = dict(sorted(held_out.items(), key=lambda item: item[1].scores.rmse))
    resampled = _resampled_rmse(list(held_out.values()), seed)
    lower, upper = np.percentile(resampled - resampled[:, :1], [2.5, 97.5], axis=0)
    table = pd.DataFrame(
        {"method": name, **_held_out_figures(each), **in_sample[name]}
        for name, each in held_out.items()
    )
    table.insert(0, "rank", np.arange(1, len(table) + 1))
    verdict = np.where(table["rank"] == 1, "", np.where(lower > 0, "yes", "no"))
    excess = table.rmse - table.rmse[0]
    table = table.assign(excess=excess, excess_lower=lower, excess_upper=upper, real=verdict)
    return Comparison(table, held_out)


def residual_morans(observations: Observations, residuals: Floats) -> pd.DataFrame:
    """Moran's `i` and its `p` for the residuals of each period, or of an even spread of them."""
    groups = list(observations.by_period())
    lines = []
    for time, rows in groups[:: -(-len(groups) // _MOST_PERIODS_FOR_MORAN)]:
        rows = rows[np.isfinite(residuals[rows])]
        moran = residual_moran(observations.coords[rows], residuals[rows])
        lines.append({"time": time, "i": moran.i, "p": moran.p})
    return pd.DataFrame(lines).dropna(subset=["i"])


def _held_out_figures(held_out: HeldOut) -> dict[str, float]:
    rows = held_out.observations
    figures = asdict(held_out.scores)
    del figures["zeros"]
    spatial, temporal = spatial_and_temporal_r2(rows.station, rows.target, held_out.predicted)
    return {**figures, "spatial_r2": spatial, "temporal_r2": temporal}


def _in_sample(model: Model, observations: Observations) -> dict[str, float]:
    summary = model.clone().fit(observations).summary()
    scores = score(observations.target, summary.fitted)
    morans = residual_morans(observations, observations.target - summary.fitted)
    return {
        "fit_rmse": scores.rmse,
        "fit_r2": scores.r2,
        "adjusted_r2": summary.statistics.get("ADJUSTED_R2", np.nan),
        "aicc": summary.statistics.get("AICC", np.nan),
        "moran_i": morans.i.mean(),
    }


def _resampled_rmse(held_out: list[HeldOut], seed: int) -> Floats:
    """A row for each resample of the stations, and a column for each model."""
    observations, known = held_out[0].observations, np.isfinite(held_out[0].predicted)
    _, station, counts = np.unique(
        observations.station[known], return_inverse=True, return_counts=True
    )
    errors = [(each.predicted - observations.target)[known] for each in held_out]
    squares = np.column_stack([np.bincount(station, error**2) for error in errors])
    rng = np.random.default_rng(seed)
    resamples = []
    for _ in range(_RESAMPLES):
        times = np.bincount(rng.integers(len(counts), size=len(counts)), minlength=len(counts))
        resamples.append(np.sqrt(times @ squares / (times @ counts)))
    return np.array(resamples)
