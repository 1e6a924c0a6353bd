"""Tables as people save them: files, columns by name, and numbers and dates held as text."""

from .columns import column, coordinate_columns, labels, longitude_latitude, numbers
from .dates import dates, dates_in

__all__ = [
    "column",
    "coordinate_columns",
    "dates",
    "dates_in",
    "labels",
    "longitude_latitude",
    "numbers",
]
