"""Predictors that were made from the target, which no validation can see through."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from .. import periods
from ..arrays import Floats, Integers
from ..models import Model, supplied_predictors
from ..observations import Observations

_SUSPECT_CORRELATION = 0.95
_FEWEST_ROWS = 20
_LAG_NAME = re.compile(r"(^|[^a-z])(st)?lag([^a-z]|$)")


def leak_warnings(model: Model, observations: Observations) -> list[str]:
    """A sentence for each predictor that carries a station's own measurements."""
    supplied = supplied_predictors(model)
    names = [name for name in observations.names if name not in supplied]
    echoes = _echoes_of_target(observations) if names else {}
    station, period = (
        observations.station,
        np.unique(observations.elapsed(), return_inverse=True)[1],
    )
    warnings = []
    for name in names:
        values = observations.predictors[name]
        matches = {
            what: _correlation(station, period, values, echo) for what, echo in echoes.items()
        }
        closest = max(matches, key=lambda what: matches[what])
        if _LAG_NAME.search(name.lower()):
            cause = "looks like a lag field, and the lag step is not in STEPS to compute it anew"
        elif matches[closest] > _SUSPECT_CORRELATION:
            cause = f"is nearly {closest} (r = {matches[closest]:.2f} within periods)"
        else:
            continue
        warnings.append(
            f"The predictor {name} {cause}. If it was made from the measurements, held-out "
            "stations are not really held out, and every error given here is too small."
        )
    return warnings


def _echoes_of_target(observations: Observations) -> dict[str, Floats]:
    target, station = pd.Series(observations.target), observations.station
    name = observations.target_name
    echoes = {f"{name} itself": observations.target}
    if observations.time is None:
        return echoes
    for kind in ("month", "season", "year"):
        means = target.groupby([station, periods.ordinal(observations.time, kind)]).transform(
            "mean"
        )
        echoes[f"each station's own mean {name} of the {kind}"] = means.to_numpy()
    echoes[f"each station's own mean {name}"] = target.groupby(station).transform("mean").to_numpy()
    in_order = target.iloc[np.argsort(observations.time, kind="stable")]
    previous = in_order.groupby(station[in_order.index]).shift().sort_index()
    echoes[f"each station's own previous {name}"] = previous.to_numpy()
    return echoes


def _correlation(station: Integers, period: Integers, first: Floats, second: Floats) -> float:
    """Within periods, since an honest predictor may well follow the seasons."""
    known = np.isfinite(first) & np.isfinite(second)
    if (
        known.sum() < _FEWEST_ROWS
        or np.count_nonzero(np.bincount(station[known])) < _FEWEST_ROWS / 2
    ):
        return 0.0
    period = period[known]
    counts = np.bincount(period)[period]
    x, y = (
        values - np.bincount(period, values)[period] / counts
        for values in (first[known], second[known])
    )
    spread = np.sqrt((x @ x) * (y @ y))
    # Centring leaves rounding noise of a predictor that is constant within each period.
    is_flat = x @ x <= 1e-24 * (first[known] @ first[known])
    return 0.0 if is_flat or not spread else float(x @ y / spread)
