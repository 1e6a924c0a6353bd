"""How each coefficient varies over the stations and through time."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..exhibits import Exhibit, Lines, PointMaps, Table
from ..models import Summary
from ..observations import Observations, geometry
from ..validation import residual_morans

_MOST_MAPS = 12
_LAG_TERM = "lag"


def coefficient_exhibits(rows: Observations, summary: Summary) -> list[Exhibit]:
    """Nothing for coefficients that are the same everywhere: the method's own table has those."""
    terms = pd.DataFrame({n[2:]: values for n, values in summary.columns.items() if n[:2] == "b_"})
    if terms.empty or (terms.nunique() <= 1).all():
        return []
    exhibits: list[Exhibit] = [_distribution(terms, summary)]
    if (terms.groupby(rows.elapsed()).nunique() > 2).any(axis=None):
        sites, site = geometry.distinct(rows.coords)
        means = terms.iloc[:, :_MOST_MAPS].groupby(site).mean()
        panels = {term: means[term].to_numpy() for term in means}
        exhibits.append(PointMaps("Mean coefficient at each station", sites, panels))
    if _LAG_TERM in terms and len(morans := residual_morans(rows, rows.target)) > 1:
        lag = terms[_LAG_TERM].groupby(rows.time).mean().reindex(morans.time)
        series = {
            "mean coefficient of the lag": lag.to_numpy(),
            f"Moran's I of {rows.target_name}": morans.i.to_numpy(),
        }
        exhibits.append(Lines("The lag through time", morans.time.to_numpy(), series, "", ""))
    return exhibits


def _distribution(terms: pd.DataFrame, summary: Summary) -> Table:
    flags = [pd.Series(summary.columns.get(f"sig_{term}", [np.nan])) for term in terms]
    # pandas takes a variance under 1e-14 for zero, so shape is measured on standard scores.
    standard = (terms - terms.mean()) / terms.std()
    table = pd.DataFrame(
        {
            "min": terms.min(),
            "Q1": terms.quantile(0.25),
            "median": terms.median(),
            "mean": terms.mean(),
            "Q3": terms.quantile(0.75),
            "max": terms.max(),
            "SD": terms.std(),
            "skew": standard.skew(),
            "kurtosis": standard.kurt(),
            "significant, %": [100 * flag.mean() for flag in flags],
        }
    )
    caption = (
        "Over the rows, in the variables' own units. Kurtosis is the excess over the normal's."
    )
    return Table("", table.rename_axis("term").reset_index(), caption)
