"""What the algorithms that average over time share."""

from __future__ import annotations

from .. import parameters as p

PERIODS = ("day", "month", "season", "year")
SEASONS_HINT = "Seasons are DJF, MAM, JJA and SON. December opens the next year's winter."


def completeness() -> p.Parameter:
    return p.number(
        "COMPLETENESS",
        "Least share of a station's schedule (%)",
        75.0,
        minimum=0,
        maximum=100,
        hint="A station that samples every third day needs this share of those days.",
    )


def utc_offset() -> p.Parameter:
    return p.number(
        "UTC_OFFSET",
        "Hours to add to the times",
        0.0,
        minimum=-24,
        maximum=24,
        hint="For hourly times in UTC, so that days are local: 8 for China, -5 for New York.",
    )
