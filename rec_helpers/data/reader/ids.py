"""Read user and item ids without changing their identity."""

import re
import unicodedata

import pandas as pd

from rec_helpers.data.reader.table import Cells, Notes, listing, plural

_INTEGER = re.compile(r"-?[1-9][0-9]{0,18}|0")
_ROUNDED = re.compile(r"\d[.,]\d{1,5}[eE]\+\d\d")  # How a spreadsheet saves a long number.
_REFORMATTED = re.compile(r"\d+\.0+|\d\.\d+[eE]\+\d+|[1-9]\d{0,2}([,. ]\d{3})+")


def parse(cells: Cells, role: str, as_given: bool, notes: Notes) -> pd.Series:
    if cells.values.dtype == "int64":
        return cells.values.reset_index(drop=True)
    codes, texts = cells.distinct
    if as_given:
        given = cells.values.reset_index(drop=True)
        if isinstance(given.dtype, pd.CategoricalDtype):
            given = given.astype(given.cat.categories.dtype)
        _note_lookalikes(texts, role, notes)
        return given
    if all(map(is_integer, texts)):
        return pd.Series(cells.each(list(map(int, texts))), dtype="int64")
    # Cells that differed only in stray spaces have the same text, and so the same id.
    _note_lookalikes(list(dict.fromkeys(texts)), role, notes)
    _note_damage(cells, role, notes)
    return pd.Series(pd.Index(texts, dtype="str").take(codes))


def is_integer(text: str) -> bool:
    """Whether an id fits int64, and would be written back exactly as it was typed."""
    return bool(_INTEGER.fullmatch(text)) and -(2**63) <= int(text) < 2**63


def _note_damage(cells: Cells, role: str, notes: Notes) -> None:
    """Point out text that was probably a whole number before a spreadsheet got to it."""
    texts = cells.distinct[1]
    numeric = [text for text in texts if text[0] in "0123456789"]
    rounded = cells.among(*filter(_ROUNDED.fullmatch, numeric))
    if rounded.mean() > 1 / 20:
        cells.refuse(rounded, f"may be rounded, and stand for several {role}s. Export ids as text.")
    if found := list(filter(_REFORMATTED.fullmatch, numeric)):
        notes.append(
            f"Kept as text {plural(len(found), role + ' id')} written like formatted numbers "
            f"({listing(found, 3)}), so 7.0 is not 7. A spreadsheet may even have rounded "
            "different ids to one: export the column as text."
        )
    strays = len(texts) - len(numeric)
    if 0 < strays <= 1 + len(texts) / 100 and len(numeric) > 2 and all(map(is_integer, numeric)):
        found = [text for text in texts if text[0] not in "0123456789"]
        notes.append(
            f"The {role} ids are whole numbers except for {strays:,} ({listing(found, 3)}, at "
            f"{cells.first(cells.among(*found))}), so all were kept as text. If that is no real "
            f"{role}, delete its rows."
        )


def _note_lookalikes(texts: list[str], role: str, notes: Notes) -> None:
    keys = [unicodedata.normalize("NFKC", text).casefold().rstrip(".") for text in texts]
    if len(set(keys)) < len(keys):
        alike = pd.Series(texts, index=keys)[pd.Index(keys).duplicated(keep=False)].sort_index()
        notes.append(
            f"Kept apart {plural(len(alike), role + ' id')} that differ only in a detail such as "
            f"letter case, spacing or type: {listing(alike, 4)}. If they mean the same {role}, "
            "write them the same way."
        )
