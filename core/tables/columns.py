"""Finding a column, and reading it as numbers or labels."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import AirshedError

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "nd", "-", "--", "–", "—", "."}
)
_FILL_VALUES = (-999.0, -9999.0, -99999.0, -999.9, -9999.9)
_LARGEST_MEASUREMENT = 9e14
_COORDINATE_NAMES = (
    (
        r"(.*[\W_])?(lon|lng|long|longitud|longitude)([\W_].*)?|经度",
        r"(.*[\W_])?(lat|latitud|latitude)([\W_].*)?|纬度",
    ),
    (r"x|easting|[a-z]+_x|x_?coord.*", r"y|northing|[a-z]+_y|y_?coord.*"),
)
_COMMA_GROUPED = r"[+-]?[1-9]\d{0,2}(?:,\d{3})+"
_POINT_GROUPED = r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+"


def column(table: pd.DataFrame, name: str) -> pd.Series:
    """The column of that name or, failing that, the only one that differs in case or spaces."""
    matches = [each for each in table.columns if each == name] or [
        each for each in table.columns if str(each).strip().casefold() == name.strip().casefold()
    ]
    if len(matches) != 1:
        problem = "Several fields are" if matches else "No field is"
        listed = ", ".join(map(str, table.columns[:40]))
        raise AirshedError(f"{problem} named {name!r}. The fields are: {listed}.")
    return table[matches[0]]


def numbers(values: pd.Series) -> Floats:
    """Floats, with NaN for empty cells, words such as NA, and fill values such as -999 and 1e15."""
    if pd.api.types.is_numeric_dtype(values):
        result = values.to_numpy(dtype=float, na_value=np.nan)
    else:
        result = _parse_numbers(values)
    is_fill = np.isin(result, _FILL_VALUES) | (np.abs(result) > _LARGEST_MEASUREMENT)
    return np.where(is_fill, np.nan, result)


def labels(values: pd.Series) -> Floats:
    """Text, with "" where missing. A whole number reads the same as integer, float or text."""
    codes, distinct = pd.factorize(values)
    texts = [
        str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).strip()
        for value in distinct
    ]
    return np.array([*texts, ""], dtype=object)[codes]


def coordinate_columns(table: pd.DataFrame) -> tuple[str, str] | None:
    """The columns named like longitude and latitude or, failing that, like x and y."""
    for patterns in _COORDINATE_NAMES:
        x, y = (
            [name for name in table.columns if re.fullmatch(pattern, str(name).strip().lower())]
            for pattern in patterns
        )
        if x and y:
            return min(x, key=len), min(y, key=len)
    return None


def longitude_latitude(
    table: pd.DataFrame, names: tuple[str, str] | None = None
) -> tuple[Floats, Floats]:
    """The place of each row in degrees, from the named columns or those named like them."""
    names = names or coordinate_columns(table)
    if names is None:
        raise AirshedError(
            "No fields are named like longitude and latitude. Name them as X_FIELD and Y_FIELD."
        )
    longitude, latitude = (numbers(column(table, name)) for name in names)
    for name, values, limit in zip(names, (longitude, latitude), (360, 90)):
        beyond = np.flatnonzero(np.abs(values) > limit)
        if len(beyond):
            raise AirshedError(
                f"Field {name!r} has {values[beyond[0]]:.10g} in row {beyond[0] + 1}, which is not "
                "in degrees. Set INPUT_CRS, or check that X_FIELD and Y_FIELD are not swapped."
            )
    return longitude, latitude


def _parse_numbers(values: pd.Series) -> Floats:
    try:
        return np.asarray(values.to_numpy(dtype=object, na_value=np.nan), dtype=float)
    except (TypeError, ValueError):
        pass
    codes, distinct = pd.factorize(values)
    text = pd.Series([str(value).strip().replace("−", "-") for value in distinct], dtype=object)
    text = text.mask(text.str.lower().isin(MISSING_WORDS), "nan")
    text = _with_decimal_points(text, str(values.name))
    parsed = pd.to_numeric(text, errors="coerce").to_numpy(dtype=float)
    unread = np.flatnonzero(np.isnan(parsed) & (text != "nan").to_numpy())
    if len(unread):
        raise AirshedError(
            f"Field {values.name!r} has {str(distinct[unread[0]])[:60]!r} in row "
            f"{np.argmax(codes == unread[0]) + 1}, which is not a number. Correct it, or leave it empty."
        )
    return np.append(parsed, np.nan)[codes]


def _with_decimal_points(text: pd.Series, name: str) -> pd.Series:
    """Settle from the whole column whether a comma marks decimals or thousands."""
    text = text.str.replace(r"(?<=\d)[\s'](?=\d{3}(?!\d))", "", regex=True)
    with_comma = text[text.str.contains(",", regex=False)]
    if with_comma.empty:
        return text
    with_point = text[text.str.contains(".", regex=False)]
    if with_comma.str.fullmatch(_COMMA_GROUPED + r"(?:\.\d*)?").all():
        if with_point.empty:
            raise AirshedError(
                f"Field {name!r} has {with_comma.iloc[0]!r}, where the comma could mark thousands "
                "or decimals. Save the table with decimal points and no thousands separator."
            )
        return text.str.replace(",", "", regex=False)
    if with_point.str.fullmatch(_POINT_GROUPED + r"(?:,\d*)?").all():
        text = text.str.replace(".", "", regex=False)
    return text.str.replace(",", ".", regex=False)
