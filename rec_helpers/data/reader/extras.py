"""Read the other columns that are kept, such as a price or a category."""

import re

import numpy as np
import pandas as pd

from rec_helpers.data.reader import columns, ids, scores
from rec_helpers.data.reader.table import Cells, Notes

_CURRENCY = re.compile(r"\s*[$€£¥₹]\s*")
_CODE = re.compile(r"0\d+|\d{16,}")  # As a float, 007 or a very long number would change.


def parse(cells: Cells, notes: Notes) -> pd.Series:
    """Numbers as numbers, and anything else as it was given."""
    if cells.values.dtype.kind not in "OU":
        return cells.values.reset_index(drop=True)
    texts = cells.distinct[1]
    if all(map(ids.is_integer, texts)):
        return pd.Series(cells.each(list(map(int, texts))), dtype="int64")
    amounts = [_CURRENCY.sub("", text) for text in texts]
    if columns.mostly(lambda text: scores.number(text) is not None, amounts):
        numbers = np.array(list(map(scores.number, amounts)), dtype=float)
        unread = np.isnan(numbers) & ~np.array(list(map(scores.is_missing, texts)))
        if unread.any():
            notes.append(
                f"Kept a column of numbers as text, because {texts[unread.argmax()][:60]!r} at "
                f"{cells.first(cells.each(unread))} is no plain number. To add it up, correct that."
            )
        elif not any(map(_CODE.fullmatch, texts)):
            scores.refuse_thousands(cells, amounts, numbers)
            return pd.Series(cells.each(numbers))
    return (
        pd.Series([text or None for text in texts]).take(cells.distinct[0]).reset_index(drop=True)
    )
