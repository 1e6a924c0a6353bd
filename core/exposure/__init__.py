"""Who breathes what a map shows: by zone, and at addresses."""

from .addresses import Stays, address_exposure
from .calendar import Calendar
from .coverage import Outline
from .limits import Limit, parse_limits, standards
from .reports import address_report, overall, zone_report
from .tally import Tally, chance_above
from .zones import Shares, ZoneTotals, caveats, zone_table

__all__ = [
    "Calendar",
    "Limit",
    "Outline",
    "Shares",
    "Stays",
    "Tally",
    "ZoneTotals",
    "address_exposure",
    "address_report",
    "caveats",
    "chance_above",
    "overall",
    "parse_limits",
    "standards",
    "zone_report",
    "zone_table",
]
