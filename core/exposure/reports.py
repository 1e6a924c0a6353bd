"""The reports on exposure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..exhibits import Bars, Exhibit, Notes, Table, Text
from ..reports import Report
from .limits import Limit, suffixes

_ZONES_SHOWN = 25
_ROWS_SHOWN = 300
_FEWEST_TO_DESCRIBE = 20
_ENOUGH_DAYS = 0.75
_COLUMNS_SHOWN = "^(zone|period|mean|pop_mean|max|population|days_covered|people_above|days_above)"
_OF_A_ZONE = {
    "mean": "area-weighted mean",
    "pop_mean": "population-weighted mean",
    "max": "highest cell",
    "area_km2": "area, km²",
    "area_covered": "share of area mapped",
    "people_covered": "share of people mapped",
    "days_covered": "share of days mapped",
    "area_above": "km² above",
    "people_above": "people above",
    "days_above": "days above the daily limit",
    "person_days": "person-days above the daily limit",
}
_OF_A_PERSON = {
    "max": "highest value",
    "lower": "lower bound of the mean (90%)",
    "upper": "upper bound",
    "days": "days at the addresses",
    "days_covered": "days with a value",
    "days_above": "days above the daily limit",
}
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
    sections: dict[str, Sequence[Exhibit]] = {
        "": [
            Text(_verdict(together, table, limits, measure)),
            Text(_EXPECTED if "upper" in table else _SMOOTH_MAP),
        ],
        "All zones together": _totals(together, limits, len(names)),
        "By zone": _by_zone(table, names, limits, measure) if len(names) > 1 else [],
        "Notes": _notes(limits, remarks),
    }
    return Report("Exposure", sections, f"{len(names):,} zones" if len(names) > 1 else names[0])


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
        spread = _headed(spread, limits, _OF_A_PERSON).T.rename(columns={"std": "SD"})
        shown.append(Text(f"Their mean exposure is {people['mean'].mean():.1f}."))
        shown.append(Table("Across people", spread.rename_axis("").reset_index()))
    else:
        shown.append(Text("There are too few people to describe without pointing to one."))
    return Report("Exposure at addresses", {"": shown, "Notes": _notes(limits, remarks)})


def _totals(together: pd.DataFrame, limits: list[Limit], zones: int) -> list[Exhibit]:
    counts = [name for name in together if name.removeprefix("expected_").startswith(_ADDED_UP)]
    caption = "Where zones overlap, the overlap counts twice." * (zones > 1)
    shown: list[Exhibit] = [Table("", _headed(together.drop(columns=counts), []), caption)]
    for limit, suffix in zip(limits, suffixes(limits)):
        wanted = (f"{kind}{name}" for name in _ADDED_UP for kind in ("", "expected_"))
        own = {name: together[name + suffix] for name in wanted if name + suffix in together}
        frame = pd.DataFrame({"period": together["period"], **own})
        shown.append(Table(f"Above {limit.describe()}", _headed(frame.round(), [])))
    return shown


def _by_zone(
    table: pd.DataFrame, names: Sequence[str], limits: list[Limit], measure: str
) -> list[Exhibit]:
    periods = len(table) // len(names)
    means = table[measure].groupby(np.arange(len(table)) % len(names)).mean()
    worst = means.nlargest(_ZONES_SHOWN).dropna()
    ranking = Bars(
        "The zones with the most pollution",
        [names[index] for index in worst.index],
        {measure: worst.to_numpy()},
        _OF_A_ZONE[measure],
        "Averaged over the periods." * (periods > 1),
    )
    named = table.assign(zone=list(names) * periods)[["zone", *table]]
    highest = named.nlargest(_ROWS_SHOWN, measure).filter(regex=_COLUMNS_SHOWN)
    caption = f"These are the highest of {len(table):,}. " * (len(table) > _ROWS_SHOWN)
    caption += "The layer and the table have every column."
    return [ranking, Table("Each zone and period", _headed(highest, limits), caption)]


def _headed(
    frame: pd.DataFrame, limits: list[Limit], headings: Mapping[str, str] = _OF_A_ZONE
) -> pd.DataFrame:
    """With words in place of the names of the layer's fields."""
    words = dict(headings)
    for limit, suffix in zip(limits, suffixes(limits)) if len(limits) > 1 else ():
        words.update({name + suffix: f"{text} ({limit.key})" for name, text in headings.items()})
    words.update({f"expected_{name}": f"{text}, expected" for name, text in words.items()})
    return frame.rename(columns=words)


def _verdict(together: pd.DataFrame, table: pd.DataFrame, limits: list[Limit], measure: str) -> str:
    worst = together.loc[together[measure].fillna(-np.inf).idxmax()]
    rows = table[table["period"] == worst["period"]]
    when = "" if worst["period"] == "all" else f" for {worst['period']}"
    when += ", the worst period," * (len(together) > 1)
    said = f"The {_OF_A_ZONE[measure]}{when} is {worst[measure]:.1f}"
    covered = rows["days_covered"].max() if "days_covered" in rows else 1.0
    said += f", but the map has only {covered:.0%} of its days." if covered < _ENOUGH_DAYS else "."
    counted, unit = ("people_above", "people") if measure == "pop_mean" else ("area_above", "km²")
    for limit, suffix in zip(limits, suffixes(limits)):
        if np.isfinite(threshold := rows[f"limit{suffix}"].iloc[0]):
            said += f" Above {threshold:g}{limit.unit} ({limit.title}): "
            said += f"{worst[counted + suffix]:,.0f} {unit}"
            expected = worst.get(f"expected_{counted}{suffix}")
            said += "." if expected is None else f" on the map, and {expected:,.0f} expected."
    return said


def _notes(limits: list[Limit], remarks: Sequence[str]) -> list[Exhibit]:
    listed = [f"Limits: {'; '.join(limit.describe() for limit in limits)}."] * bool(limits)
    return [Notes([*listed, *remarks])] if listed or remarks else []
