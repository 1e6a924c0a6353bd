"""Which predictors a model leans on: by variable, by season and by group."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import periods
from ..arrays import Floats
from ..exhibits import Bars, Exhibit, Table
from ..models import Model
from ..observations import Observations

ALL_YEAR = "all"

_MOST_ROWS = 1_000


def importance(model: Model, rows: Observations, seed: int = 0) -> pd.DataFrame:
    """Each predictor's share, in percent, of the rise in squared error when it is shuffled.

    There is a column for all rows and, if the rows span several, for each season.
    """
    subsets = {ALL_YEAR: np.arange(len(rows))}
    if rows.time is not None and rows.period != "year":
        seasons = periods.season_of(rows.time)
        present = [season for season in periods.SEASONS if season in seasons]
        subsets.update({s: np.flatnonzero(seasons == s) for s in present if len(present) > 1})
    rng = np.random.default_rng(seed)
    columns = {
        name: _shares(model, rows.take(rng.permutation(among)[:_MOST_ROWS]), rng)
        for name, among in subsets.items()
    }
    return pd.DataFrame(columns, index=rows.names).sort_values(ALL_YEAR, ascending=False)


def importance_exhibits(
    model: Model, rows: Observations, human: Sequence[str], seed: int
) -> list[Exhibit]:
    if len(rows.names) < 2:
        return []
    shares = importance(model, rows, seed)
    caption = "The share of the rise in squared error when a predictor is shuffled, in-sample."
    exhibits: list[Exhibit] = [
        Bars("Importance", list(shares.index), {"": shares[ALL_YEAR].to_numpy()}, "%", caption)
    ]
    if shares.shape[1] > 1:
        by_season = shares.rename_axis("predictor").reset_index()
        exhibits.append(Table("Importance by season, %", by_season))
    if human:
        groups = shares.groupby(np.where(shares.index.isin(human), "human", "natural")).sum()
        exhibits.append(Table("Importance by group, %", groups.rename_axis("group").reset_index()))
    return exhibits


def _shares(model: Model, rows: Observations, rng: np.random.Generator) -> Floats:
    def error(some: Observations) -> float:
        return float(np.mean((model.predict(some) - rows.target) ** 2))

    shuffled = (rows.with_predictors({n: rng.permutation(x)}) for n, x in rows.predictors.items())
    rises = np.maximum(np.array([error(each) for each in shuffled]) - error(rows), 0)
    return np.asarray(100 * rises / rises.sum() if rises.any() else rises)
