"""The reports on exposure."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..exhibits import Bars, Exhibit, Notes, Table, Text
from ..reports import Report
from .limits import Limit, suffixes

_ZONES_SHOWN = 25
_ROWS_SHOWN = 300
_FEWEST_TO_DESCRIBE = 20
_COLUMNS_SHOWN = "^(zone|period|mean|pop_mean|max|population|days_covered|people_above|days_above)"
_ADDED_UP = ("area_above", "people_above", "person_days")
_SMOOTH_MAP = (
    "A map is smoother than the air, so it finds too few values above a high limit. Give the map's "
    "LOWER and UPPER bounds to get expected counts, which allow for its error."
)
_EXPECTED = (
    "Expected counts add up each place's chance of being above the limit, given its interval. "
    "They are the better estimate: a map is smoother than the air."
)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each period, of all the zones of a `zone_table` together."""
    period = table["period"]
    columns = {}
    for mean, size, share in (
        ("mean", "area_km2", "area_covered"),
        ("pop_mean", "population", "people_covered"),
    ):
        if size in table:
            mapped = table[size] * table[share]
            sums = pd.DataFrame({"x": table[mean] * mapped, "w": mapped, "all": table[size]})
            sums = sums.groupby(period, sort=False).sum()
            columns.update({mean: sums.x / sums.w, size: sums["all"], share: sums.w / sums["all"]})
    groups = table.groupby(period, sort=False)
    columns["max"] = groups["max"].max()
    for name in table:
        if name.removeprefix("expected_").startswith(_ADDED_UP):
            columns[name] = groups[name].sum(min_count=1)
    return pd.DataFrame(columns).reset_index()


def zone_report(
    table: pd.DataFrame, names: Sequence[str], limits: list[Limit], remarks: Sequence[str]
) -> Report:
    """From a `zone_table`, and the zones' names."""
    together = overall(table)
    measure = "pop_mean" if "pop_mean" in table else "mean"
    weighting = f"{'population' if measure == 'pop_mean' else 'area'}-weighted mean"
    named = table.assign(zone=list(names) * len(together))[["zone", *table]]
    means = table[measure].groupby(np.arange(len(table)) % len(names)).mean()
    worst = means.nlargest(_ZONES_SHOWN).dropna()
    ranking = Bars(
        "The zones with the most pollution",
        [names[index] for index in worst.index],
        {weighting: worst.to_numpy()},
        weighting,
        "Averaged over the periods." * (len(together) > 1),
    )
    by_zone = Table(
        "By zone and period",
        named.nlargest(_ROWS_SHOWN, measure).filter(regex=_COLUMNS_SHOWN),
        f"The highest {_ROWS_SHOWN} of {len(table):,} rows. " * (len(table) > _ROWS_SHOWN)
        + "The layer and the table have every column.",
    )
    opening = [
        Text(_verdict(together, table, limits, measure, weighting)),
        Text(_EXPECTED if "upper" in table else _SMOOTH_MAP),
    ]
    sections: dict[str, Sequence[Exhibit]] = {
        "": opening,
        "Exposure": [*_totals(together, limits), ranking, by_zone],
        "Notes": _notes(limits, remarks),
    }
    return Report("Exposure", sections, f"{len(names):,} zones")


def address_report(
    addresses: pd.DataFrame, people: pd.DataFrame, limits: list[Limit], remarks: Sequence[str]
) -> Report:
    """Counts and quantiles only: no address, identifier or single person's value."""
    covered = people["mean"].notna()
    said = (
        f"The map covers {addresses['mean'].notna().sum():,} of {len(addresses):,} addresses, "
        f"and {covered.sum():,} of {len(people):,} people."
    )
    if "days" in people:
        said += (
            f" It has a value on {people.days_covered.sum() / people.days.sum():.1%} of their days."
        )
    shown: list[Exhibit] = [Text(said)]
    if covered.sum() >= _FEWEST_TO_DESCRIBE:
        spread = people[covered].describe([0.1, 0.25, 0.5, 0.75, 0.9]).drop(["count", "min", "max"])
        shown.append(Table("Across people", spread.T.rename_axis("measure").reset_index()))
    else:
        shown.append(Text("There are too few people to describe without pointing to one."))
    return Report("Exposure at addresses", {"": shown, "Notes": _notes(limits, remarks)})


def _totals(together: pd.DataFrame, limits: list[Limit]) -> list[Exhibit]:
    counts = [name for name in together if name.removeprefix("expected_").startswith(_ADDED_UP)]
    caption = "Where zones overlap, the overlap counts twice."
    shown: list[Exhibit] = [Table("All zones together", together.drop(columns=counts), caption)]
    for limit, suffix in zip(limits, suffixes(limits)):
        wanted = (f"{kind}{name}" for name in _ADDED_UP for kind in ("", "expected_"))
        own = {name: together[name + suffix] for name in wanted if name + suffix in together}
        frame = pd.DataFrame({"period": together["period"], **own})
        shown.append(Table(f"Above {limit.describe()}", frame.round(), "Areas are in km²."))
    return shown


def _verdict(
    together: pd.DataFrame, table: pd.DataFrame, limits: list[Limit], measure: str, weighting: str
) -> str:
    worst = together.loc[together[measure].fillna(-np.inf).idxmax()]
    when = "" if worst["period"] == "all" else f" for {worst['period']}"
    when += ", the worst period," * (len(together) > 1)
    said = f"The {weighting}{when} is {worst[measure]:.1f}."
    counted, unit = ("people_above", "people") if measure == "pop_mean" else ("area_above", "km²")
    for limit, suffix in zip(limits, suffixes(limits)):
        threshold = table[f"limit{suffix}"][table["period"] == worst["period"]].iloc[0]
        if np.isfinite(threshold):
            said += f" Above {threshold:g} ({limit.title}): {worst[counted + suffix]:,.0f} {unit}"
            expected = worst.get(f"expected_{counted}{suffix}")
            said += "." if expected is None else f" on the map, and {expected:,.0f} expected."
    return said


def _notes(limits: list[Limit], remarks: Sequence[str]) -> list[Exhibit]:
    listed = [f"Limits: {'; '.join(limit.describe() for limit in limits)}."] * bool(limits)
    return [Notes([*listed, *remarks])] if listed or remarks else []
