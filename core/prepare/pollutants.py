"""Pollutants under their many names, and their units."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

# With the codes of the US EPA's AQS and of the EEA.
_OTHER_NAMES = {
    "pm25": ("88101", "88500", "88501", "88502", "6001"),
    "pm10": ("81102", "85101", "5"),
    "no2": ("nitrogendioxide", "42602", "8"),
    "o3": ("ozone", "44201", "7"),
    "so2": ("sulfurdioxide", "sulphurdioxide", "42401", "1"),
    "co": ("carbonmonoxide", "42101", "10"),
}
_BY_NAME = {other: name for name, others in _OTHER_NAMES.items() for other in (name, *others)}
_GRAMS_PER_MOLE = {"no2": 46.0055, "o3": 47.9982, "so2": 64.066, "co": 28.010}
_LITRES_PER_MOLE = 24.465  # At 25 °C and one atmosphere.
_MASS_UNITS = {r"(μ|u|mc|micro)g": 1.0, r"m(illi)?g": 1e3, r"n(ano)?g": 1e-3}
_MIXING_UNITS = {r"ppb|partsperbillion|nmolmol": 1.0, r"ppm|partspermillion|(μ|u)molmol": 1e3}
_UNIT_IN_HEADER = re.compile(
    r"\s*(?:[(\[](.*)[)\]]|[\s_]([μµun]g.?m.{0,2}3|mg.?m.{0,2}3|pp[bm]))\s*$"
)


@lru_cache(maxsize=2**14)  # A wide file's names come again in the next file.
def plain(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(name)).casefold())


@lru_cache(maxsize=2**10)
def pollutant_of(name: object) -> str:
    """The one name of a pollutant, or of any other quantity.

    >>> [pollutant_of(name) for name in ("PM2.5 (µg/m³)", "88101", "Ozone", "PM2.5_24h")]
    ['pm25', 'pm25', 'o3', 'pm2524h']
    """
    bare = plain(_UNIT_IN_HEADER.sub("", str(name)))
    return _BY_NAME.get(bare, bare)


def is_pollutant(name: str) -> bool:
    """Whether its units are known, so that values can be given in µg/m³."""
    return name in _OTHER_NAMES


def unit_in_header(header: str) -> str:
    """The unit in `PM2.5 (mg/m3)`, or ""."""
    found = _UNIT_IN_HEADER.search(header)
    unit = (found[1] or found[2] or "") if found else ""
    return unit if to_micrograms(unit, "co") else ""


def to_micrograms(unit: str, pollutant: str) -> float | None:
    """The factor from a unit to µg/m³; None if there is none. No unit is taken for µg/m³."""
    written = plain(unit)
    if not written:
        return 1.0
    for prefix, factor in _MASS_UNITS.items():
        if re.match(rf"{prefix}(rams?)?(per)?(n?m3|cubicmet)", written):
            return factor
    for pattern, factor in _MIXING_UNITS.items():
        if re.match(pattern, written) and pollutant in _GRAMS_PER_MOLE:
            return factor * _GRAMS_PER_MOLE[pollutant] / _LITRES_PER_MOLE
    return None
