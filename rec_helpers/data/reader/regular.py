"""The usual text file, in which each line is one full row, is read by `pandas.read_csv`."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd

from rec_helpers.data.reader.table import Filled, Roles


def lines(data: bytes, skip: int = 0) -> Iterator[str]:
    return map(bytes.decode, _below(data, skip))


def _below(data: bytes, skip: int) -> io.BytesIO:
    list(islice(file := io.BytesIO(data), skip))
    return file


def csv_rows(lines: Iterable[str], separator: str) -> Any:
    # After one more line, even a quotation that opens on the last is seen to run on.
    return csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)


def is_regular(data: bytes, separator: str, skip: int, width: int) -> bool:
    """Whether each line after `skip` is one row of `width` cells, which pandas does not check."""
    above = list(csv_rows(islice(lines(data), skip), separator))
    blank_row = re.compile(rb'\n[\s\xc2\xa0"%b]*?\n' % separator.encode())
    if len(above) != skip + 1 or blank_row.search(data, _below(data, skip).tell() - 1):
        return False
    # Delete all but the separators, quotation marks and line ends: 7,"Up",4.5 becomes two commas.
    others = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
    marks = _below(data.translate(None, others).replace(b'""', b""), skip).read()
    count = marks.count(b"\n")
    if b'"' not in marks and separator != " ":  # Then each separator ends a cell.
        return marks == (separator * (width - 1) + "\n").encode() * count
    return Counter(map(len, csv_rows(lines(data, skip), separator))) == {width: count, 0: 1}


def load(data: bytes, separator: str, skip: int, columns: list[int], roles: Roles) -> Filled:
    """Let pandas choose each column's type. Where that may change a value, ask for the text."""
    layout = {"sep": separator, "header": None, "keep_default_na": False, "na_values": [""]}
    layout["skipinitialspace"] = b" " in data  # pandas is quicker without it.
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(_below(data, skip), usecols=columns, **layout)
    padded = _has_padded_number(data, separator)

    def is_unchanged(cells: pd.Series) -> bool:
        if cells.dtype.kind not in "if":
            return pd.api.types.infer_dtype(cells) == "string"
        if cells.name == roles.get("timestamp"):
            return not (cells < 1e8).any()
        if cells.name == roles.get("rating"):  # Among larger numbers, 1.200 may mean 1200.
            return cells.dtype.kind == "i" or not (cells.abs() > 100).any()
        return cells.dtype.kind == "i" and not padded

    if changed := [column for column in frame if not is_unchanged(frame[column])]:
        frame[changed] = pd.read_csv(_below(data, skip), usecols=changed, dtype=str, **layout)
    frame.index += skip + 1
    return frame.index, dict(frame.items())


def _has_padded_number(data: bytes, separator: str) -> bool:
    """Whether a cell may start like 007, +7 or -0, which pandas would turn into another id."""
    edges = [b"^"] + [re.escape(c.encode()) for c in {separator, *'"\n\t\v\f '} if ord(c) in data]
    starts = {"0": rb'0"*\d++(?!:)', "+": rb"\+", "-": b"-0"}  # 09:30 is a time of day.
    return any(re.search(e + starts[c], data) for c in starts if ord(c) in data for e in edges)
