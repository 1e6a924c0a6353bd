"""Maps, zones, population rasters and addresses, as `core.exposure` takes them."""

from .series import MapSeries
from .stays import read_stays
from .zones import Zones, read_zones, zone_names

__all__ = ["MapSeries", "Zones", "read_stays", "read_zones", "zone_names"]
