"""Reading a table from CSV, Excel or Parquet, as agencies publish it and as people save it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from ..errors import AirshedError, require
from ..progress import checkpoint
from .columns import DECIMAL_COMMA

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".parquet")
OTHER_SHEETS = "other_sheets"
"""In a table's `attrs`: its workbook's other tables, which were not read."""

_DELIMITERS = ("\t", ";", ",", "|")
_TOP_ROWS = 60
_HEADER_SHARE = 0.65
_MANY_COLUMNS = 200
_LONG_LINE = 1_000
_CELLS_AT_ONCE = 2_000_000
_DECIMAL_COMMA = re.compile(r"-?(0,\d+|\d{4,},\d+|[\d.]+,(\d\d?|\d{4,}))")
_NUMBER = re.compile(r"[-+]?[\d.,]+")


@dataclass(frozen=True)
class Skim:
    """Saves time in a wide file whose header starts with `leading`.

    Of the rows whose cell in the last of those is not wanted, only the first of each kind is read.
    The table's index then counts the rows of the file.
    """

    leading: tuple[str, ...]
    wants: Callable[[str], bool]


def read_table(
    path: str | Path,
    encoding: str = "utf-8",
    skim: Skim | None = None,
    *,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """The table under any title, less its empty rows. A CSV's cells stay text; empty ones are NaN.

    Text is kept so that codes keep their leading zeros, and so that `numbers` and `dates` can
    settle each column's spelling from all of its cells. `sheet` is the name of a workbook's
    sheet, or its position among those that hold a table; by default, the largest is read.
    """
    path = Path(path)
    try:
        "".encode(encoding)
    except LookupError:
        raise AirshedError(f"ENCODING is {encoding!r}; it must be a name such as utf-8.") from None
    try:
        if path.suffix.lower() == ".parquet":
            require("pyarrow", "pyarrow", "Reading Parquet")
            return pd.read_parquet(path)
        is_excel = path.suffix.lower() in (".xlsx", ".xlsm", ".xls")
        cells = _excel_cells(path, sheet) if is_excel else _text_cells(path, encoding, skim)
    except UnicodeError as error:
        if path.suffix.lower() in (".zip", ".gz", ".gpkg", ".shp", ".ods"):
            raise AirshedError(f"Unpack {path.name} or save it as CSV, and give that.") from error
        raise AirshedError(
            f"{path.name} is not {encoding} text. Set ENCODING to the one that it was saved in, "
            "such as gbk, cp1252 or utf-16."
        ) from error
    except AirshedError:
        raise
    except (OSError, ValueError, LookupError, BadZipFile, csv.Error) as error:
        raise AirshedError(
            f"{path.name} cannot be read as a table: {str(error).strip()}"
        ) from error
    table = _under_header(cells, path.name)
    table = table if skim else table.reset_index(drop=True)
    table.attrs = cells.attrs
    return table


def _excel_cells(path: Path, sheet: str | int | None) -> pd.DataFrame:
    library = "xlrd" if path.suffix.lower() == ".xls" else "openpyxl"
    require(library, library, "Reading Excel files")
    wanted = [sheet] if isinstance(sheet, str) else None
    sheets = pd.read_excel(
        path, sheet_name=wanted, header=None, dtype=object, keep_default_na=False, na_values=[""]
    )
    names = [name for name, cells in sheets.items() if min(cells.shape) > 1] or list(sheets)
    name = names[sheet] if isinstance(sheet, int) else max(names, key=lambda n: sheets[n].size)
    top = sheets[name].head(_TOP_ROWS).fillna("").astype(str).to_numpy().tolist()
    header = _header_row(top)
    cells = sheets[name].iloc[header:]
    cells.attrs[DECIMAL_COMMA] = _has_decimal_commas(top[header + 1 :])
    cells.attrs[OTHER_SHEETS] = [each for each in names if each != name]
    return cells


def _text_cells(path: Path, encoding: str, skim: Skim | None) -> pd.DataFrame:
    with path.open(encoding=encoding) as text:
        if text.read(1) != "\ufeff":
            text.seek(0)
        start = text.tell()
        lines = list(islice(iter(text.readline, ""), _TOP_ROWS))
        if len(lines) == _TOP_ROWS and min(map(len, lines[_TOP_ROWS // 4 :])) > _LONG_LINE:
            del lines[_TOP_ROWS // 3 :]  # Such lines are no title, and are slow to try.
        present = [each for each in _DELIMITERS if any(each in line for line in lines)] or [","]
        delimiter = max(present, key=lambda each: _agreement(_rows(lines, each)[0]))
        rows, first_lines = _rows(lines, delimiter)
        if sum(map(any, rows)) < 2:
            return pd.DataFrame()
        header = _header_row(rows)
        text.seek(start)
        for _ in range(first_lines[header]):
            text.readline()
        width = max(map(len, rows[header:]))
        if width <= _MANY_COLUMNS:
            cells = _body(text, delimiter, width)
        elif skim and tuple(rows[header][: len(skim.leading)]) == skim.leading:
            cells = _wide_body(_skimmed(text, delimiter, skim), delimiter)
        else:
            cells = _wide_body(text, delimiter)
    cells.attrs[DECIMAL_COMMA] = _has_decimal_commas(rows[header + 1 :])
    return cells


def _has_decimal_commas(rows: Sequence[Sequence[str]]) -> bool:
    cells = (cell.strip() for row in rows for cell in row[:50] if "," in cell)
    return any(map(_DECIMAL_COMMA.fullmatch, cells))


def _wide_body(lines: Iterable[str], delimiter: str) -> pd.DataFrame:
    """pandas pays by the column, and a wide file has one for each station."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = {number: row for number, row in enumerate(reader) if row}
    cells = np.full((len(rows), max(map(len, rows.values()))), np.nan, dtype=object)
    for padded, row in zip(cells, rows.values()):
        padded[: len(row)] = [cell or np.nan for cell in row]
    return pd.DataFrame(cells, index=list(rows), dtype=object)


def _skimmed(text: TextIO, delimiter: str, skim: Skim) -> Iterator[str]:
    yield text.readline()
    seen = set()
    for line in text:
        label = line.split(delimiter, len(skim.leading))[: len(skim.leading)][-1]
        yield line if '"' in line or label not in seen or skim.wants(label) else ""
        seen.add(label)


def _body(text: TextIO, delimiter: str, width: int) -> pd.DataFrame:
    # With one column more than the header, to see rows that have too many cells.
    chunks = pd.read_csv(
        text,
        sep=delimiter,
        header=None,
        names=range(width + 1),
        dtype=object,
        keep_default_na=False,
        na_values=[""],
        skipinitialspace=True,
        chunksize=_CELLS_AT_ONCE // width,
    )
    parts = []
    for chunk in chunks:
        checkpoint()
        parts.append(chunk)
    return pd.concat(parts)


def _rows(lines: Sequence[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The cells of each row, and the line on which each starts."""
    reader = csv.reader(io.StringIO("".join(lines)), delimiter=delimiter, skipinitialspace=True)
    rows, first_lines = [], [0]
    for row in reader:
        rows.append(row)
        first_lines.append(reader.line_num)
    return rows, first_lines


def _agreement(rows: Sequence[Sequence[str]]) -> int:
    """How many rows a delimiter cuts into the same number of cells."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _header_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is about as full as the table's: a title or a note has fewer cells."""
    filled = [len(row) - row.count("") for row in rows]
    enough = _HEADER_SHARE * max(filled, default=0)
    full = (index for index, count in enumerate(filled) if count > enough)
    return next((index for index in full if not rows[index][0].startswith("# ")), 0)


def _under_header(cells: pd.DataFrame, file_name: str) -> pd.DataFrame:
    # Only a row that lacks its first cell can be empty, which spares a pass over the others.
    if len(cells) and (blank := cells.iloc[:, 0].isna()).any():
        cells = cells.drop(cells.index[blank][cells[blank].isna().all(axis=1)])
    if len(cells) < 2:
        raise AirshedError(f"{file_name} has no rows under a header.")
    names = [
        " ".join(str(name).split()) for name in cells.iloc[:1].to_numpy(object, na_value="")[0]
    ]
    if all(_NUMBER.fullmatch(name) for name in names if name):
        raise AirshedError(f"{file_name} has no header. Add a first row that names the columns.")
    body = cells.iloc[1:].set_axis(cells.index[1:] - cells.index[0] - 1, axis=0)
    last = max(index for index, name in enumerate(names) if name)
    kept = [index for index, name in enumerate(names) if name or body.iloc[:, index].notna().any()]
    if kept[-1] > last:
        row = int(body.iloc[:, kept[-1]].notna().to_numpy().argmax()) + 1
        raise AirshedError(
            f"Row {row} of {file_name} has more cells than the header. Name every column, and put "
            "quotes around any cell that holds the delimiter."
        )
    body = body.iloc[:, kept] if len(kept) < len(names) else body
    body.columns = pd.Index([names[index] or f"field_{index + 1}" for index in kept])
    return body
