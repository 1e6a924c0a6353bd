"""Reading a column of dates, however they are spelled."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from .. import periods
from ..arrays import Times
from ..errors import AirshedError, check_choice
from .columns import MISSING_WORDS, column, has_column, labels, unreadable

DATE_ORDERS = ("dmy", "mdy")

_BARE_MONTH = "yearless month"
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_IDLE_WORDS = {"month", "st", "nd", "rd", "th"}
_WEEKDAY = re.compile(r"(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?")
_CLOCK = re.compile(
    r"[\st]+(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?\s*(?:z|utc|[+-]\d\d:?(?:\d\d)?)?$"
)
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "s")


def dates_in(
    table: pd.DataFrame, name: str, order: str | None = None, *, as_written: bool = False
) -> tuple[Times, str]:
    """`dates` of a table's column. Months from 1 to 12 take their year from a column `year`."""
    times, kind = dates(column(table, name), order, as_written=as_written)
    if kind == "month" and lacks_year(times) and has_column(table, "year"):
        times = periods.in_year(times, dates(column(table, "year"))[0])
    return times, kind


def lacks_year(times: Times) -> bool:
    """Whether these are months that were written as 1 to 12."""
    return bool((times.astype("datetime64[Y]") == np.datetime64(str(periods.UNSTATED_YEAR))).any())


def dates(
    values: pd.Series, order: str | None = None, *, as_written: bool = False
) -> tuple[Times, str]:
    """The times, NaT where missing, and the kind of period that they name.

    Clock times stay as written: a zone's offset is not applied. `order` is `dmy` or `mdy`, and is
    needed only where the column cannot settle it. Dates that all open a month stand for months,
    and so on, unless they are wanted `as_written`.
    """
    if order:
        check_choice("DATE_ORDER", order, DATE_ORDERS)
    codes, distinct = pd.factorize(values)
    texts = [text.lower() for text in labels(pd.Series(distinct, dtype=object))]
    order = order or _settle_order(texts, str(values.name))
    times = np.full(len(texts) + 1, np.datetime64("NaT", "s"), dtype="datetime64[s]")
    kinds = set()
    for index, text in enumerate(texts):
        if text in MISSING_WORDS or text in ("-999", "-9999"):
            continue
        try:
            times[index], kind = _parse(text, order)
        except (ValueError, OverflowError):
            raise unreadable(values, codes == index, "a date. Write dates as 2004-06-11") from None
        kinds.add(_BARE_MONTH if kind == "month" and lacks_year(times[[index]]) else kind)
    kind = _common_kind(kinds, str(values.name))
    is_settled = as_written or kind not in ("hour", "day")
    return times[codes], kind if is_settled else periods.infer_kind(times)


def one_date(text: str, setting: str) -> np.datetime64:
    """The start of the period that a setting names."""
    try:
        time: np.datetime64 = dates(pd.Series([text], dtype=object))[0][0]
    except AirshedError:
        time = np.datetime64("NaT", "s")
    if np.isnat(time):
        raise AirshedError(f"{setting} is {text!r}. Write it as 2004-06-11, 2004-06 or 2004.")
    return time


def hours(values: pd.Series) -> Times:
    """Times of day, written as 9, 09:00 or 9:00 AM, as spans from midnight."""
    codes, distinct = pd.factorize(values)
    spans = np.full(len(distinct) + 1, np.timedelta64("NaT", "s"), dtype="timedelta64[s]")
    for index, text in enumerate(labels(pd.Series(distinct, dtype=object))):
        if text.lower() in MISSING_WORDS:
            continue
        clock = re.sub(r"^(\d\d?)(\d\d)?$", lambda m: f"{m[1]}:{m[2] or '00'}", text.lower())
        try:
            spans[index] = _parse(f"19700101 {clock}", "dmy")[0] - np.datetime64(0, "s")
        except ValueError:
            raise unreadable(values, codes == index, "an hour. Write hours as 9 or 09:00") from None
    return spans[codes]


def date_labels(times: Times, kind: str) -> pd.Series:
    """Each time's `periods.label`, which `dates` reads back."""
    codes, distinct = pd.factorize(times.view(np.int64))
    texts = [periods.label(time, kind) for time in distinct.view("datetime64[s]")]
    return pd.Series(np.array(texts, dtype=object)[codes], dtype=object)


def _common_kind(kinds: set[str], name: str) -> str:
    if "hour" in kinds:
        kinds = kinds - {"day"}  # Spreadsheets write midnight without its clock.
    if len(kinds) > 1:
        raise AirshedError(
            f"Field {name!r} mixes {' and '.join(f'{kind}s' for kind in sorted(kinds))}. "
            "Write all its dates in one form."
        )
    return next(iter(kinds), "day").replace(_BARE_MONTH, "month")


def _settle_order(texts: list[str], name: str) -> str:
    pairs = [re.match(r"(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}(?!\d)", text) for text in texts]
    matches = [pair for pair in pairs if pair and int(pair[1]) != int(pair[2])]
    if not matches or any(int(match[1]) > 12 for match in matches):
        return "dmy"
    if any(int(match[2]) > 12 for match in matches):
        return "mdy"
    raise AirshedError(
        f"Field {name!r} has dates such as {matches[0][0]!r}, where either the day or the month "
        "could come first. Set DATE_ORDER to dmy or mdy."
    )


def _parse(text: str, order: str) -> tuple[np.datetime64, str]:
    seconds = None
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        seconds = 3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0)
        text = text[: clock.start()]
        if hour > 24 or int(clock[2]) > 59:
            raise ValueError(text)
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        elapsed = np.timedelta64(round(float(text) * 86400) + (seconds or 0), "s")
        return _SPREADSHEET_EPOCH + elapsed, "hour" if "." in text or clock else "day"
    if season := re.fullmatch(r"(\d{4})\W?(djf|mam|jja|son)", text):
        months = 3 * periods.SEASONS.index(season[2].upper()) - 1
        return np.datetime64(f"{season[1]}-01") + np.timedelta64(months, "M"), "season"
    if compact := re.fullmatch(r"(\d{8})(\d\d)(\d\d)?", text):
        text, seconds = compact[1], 3600 * int(compact[2]) + 60 * int(compact[3] or 0)
    year, *rest = _year_month_day(text, order)
    if not 1800 <= year <= 2200:
        raise ValueError(text)
    stamp = np.datetime64("-".join([str(year), *(f"{part:02}" for part in rest)]), "s")
    kind = ("year", "month", "day" if seconds is None else "hour")[len(rest)]
    return stamp + np.timedelta64(seconds or 0, "s"), kind


def _year_month_day(text: str, order: str) -> list[int]:
    """The year and, where they are written, the month and the day."""
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)?", text):
        return [int(part) for part in compact.groups() if part]
    parts = re.findall(r"\d+", text)
    words = set(re.findall(r"[a-z]+", text)) - _IDLE_WORDS
    words = {word for word in words if not _WEEKDAY.fullmatch(word)}
    if len(words) == 1:
        month = str(_MONTH_NAMES.index(words.pop()[:3]) + 1)
        parts.insert(1 if len(parts) == 2 or len("".join(parts)) == 4 else 0, month)
        order = "dmy"
        if len(parts) == 2 and len(parts[1]) == 2:
            raise ValueError(text)
    if words or not 1 <= len(parts) <= 3:
        raise ValueError(text)
    values = [int(part) for part in parts]
    if len(parts[0]) == 4:
        return values
    if len(values) == 1:
        return [periods.UNSTATED_YEAR, *values]
    *rest, year = values
    if len(rest) == 2 and len(parts[-1]) == 2:
        year += 2000 if year < 69 else 1900
    return [year, *(rest[::-1] if order == "dmy" else rest)]
