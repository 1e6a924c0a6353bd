"""Tables as people save them: files, columns by name, and numbers and dates held as text."""

from .columns import (
    beyond_degrees,
    column,
    coordinate_columns,
    has_column,
    labels,
    longitude_latitude,
    numbers,
)
from .dates import date_labels, dates, dates_in, hours, lacks_year, one_date
from .files import OTHER_SHEETS, TABLE_SUFFIXES, Skim, read_table
from .names import DatedName, dated_name

__all__ = [
    "OTHER_SHEETS",
    "TABLE_SUFFIXES",
    "DatedName",
    "Skim",
    "beyond_degrees",
    "column",
    "coordinate_columns",
    "date_labels",
    "dated_name",
    "dates",
    "dates_in",
    "has_column",
    "hours",
    "labels",
    "lacks_year",
    "longitude_latitude",
    "numbers",
    "one_date",
    "read_table",
]
