"""`read_ratings` itself: check the arguments, run the steps, and report what was assumed."""

import os
import warnings
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers.data.reader import extras, files, ids, long, scores, structured, times, wide
from rec_helpers.data.reader.limit import DEFAULT_MAX_BYTES
from rec_helpers.data.reader.table import Entries, Hint, Notes, Options, listing, plural


def read_ratings(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    user: Hint = None,
    item: Hint = None,
    rating: Hint = None,
    timestamp: Hint = None,
    layout: str = "long",
    unrated: float | str | list[float | str] | None = None,
    implicit: bool = False,
    dayfirst: bool | None = None,
    repeats: bool | None = None,
    keep: str | list[str | int] | None = None,
    encoding: str | None = None,
    max_bytes: float = DEFAULT_MAX_BYTES,
) -> pd.DataFrame:
    """Read a file or a DataFrame as a ratings table: `user`, `item`, `rating` and any `timestamp`.

    The result keeps the order of the source. A row without a time is kept, with `NaT`.
    Whatever was assumed or dropped is said in a warning. What cannot be read, or could be read in
    two ways, raises a `ValueError` that says where the trouble is and what to pass.

    Args:
        source: A DataFrame, or the path of separated text, JSON, xlsx or Parquet, which may be
            compressed. The content decides the format, not the name.
        user, item, rating, timestamp: A column's name, or its position from 0. Needed only where
            the header does not make it clear.
        layout: "long" for one row per rating, "wide" for a row per user and a column per item.
        unrated: A value that means "not rated", such as 0 or -1, or a list of such values.
        implicit: True if the rows are events or counts. Each gets the rating 1.
        dayfirst: Whether 03/04/2024 is 3 April. Needed only where the dates leave it open.
        repeats: True keeps every row of a user and item. False keeps one: the latest rating, or
            the first event. By default a log of events keeps its repeats if they are over a
            twentieth of its rows, or if `keep` is given.
        keep: Other columns to keep, such as `["revenue"]`. A column called `propensity` is always
            kept. In a wide table, a kept column describes the person, and is not an item.
        encoding: That of a text file, such as "cp1251". Needed only if it is neither Unicode nor
            Windows-1252.
        max_bytes: The largest file to accept, counted after decompression.
    """
    hints = {"user": user, "item": item, "rating": rating, "timestamp": timestamp}
    given = {role: hint for role, hint in hints.items() if hint is not None}
    kept: Any = keep if pd.api.types.is_list_like(keep) else [] if keep is None else [keep]
    for role, hint in [*given.items(), *(("keep", hint) for hint in kept)]:
        is_column = isinstance(hint, str | int | np.integer) and not isinstance(hint, bool)
        _require(is_column, role, hint, "a column's name or position")
        if layout == "wide" and role in ("item", "rating"):
            raise ValueError(f"In a wide table each column is an item: leave out {role}={hint!r}.")
    _require(layout in ("long", "wide"), "layout", layout, '"long" or "wide"')
    _require(implicit in (True, False), "implicit", implicit, "True or False")
    _require(repeats in (None, True, False), "repeats", repeats, "True, False or None")
    _require(dayfirst in (None, True, False), "dayfirst", dayfirst, "True, False or None")
    _require(isinstance(encoding, str | None), "encoding", encoding, "a name such as 'utf-8'")
    is_size = isinstance(max_bytes, Real) and max_bytes > 0
    _require(is_size, "max_bytes", max_bytes, "a positive number of bytes")
    markers: Any = unrated if pd.api.types.is_list_like(unrated) else [unrated]
    unrated = None if unrated is None else list(markers)
    options = Options(
        given, list(kept), layout == "wide", unrated, implicit, dayfirst, encoding, max_bytes
    )

    notes: Notes = []
    try:
        if isinstance(source, pd.DataFrame):
            table = structured.from_frame(source, options)
        elif isinstance(source, str | os.PathLike):
            table = files.open_table(source, options, notes)
        else:
            raise ValueError(f"source must be a path or a DataFrame, not {type(source).__name__}.")
        entries = (wide if options.wide else long).entries(table, options, notes)
        del table  # It holds the whole file.
        entries = _rated(entries, options, notes)
        ratings = _assemble(entries, isinstance(source, pd.DataFrame), options, notes)
        if repeats is None:
            repeats = _keeps_repeats(ratings, entries.has_kinds, options, notes)
        if not repeats:
            ratings = _once_per_pair(ratings, options, notes)
    except MemoryError as error:
        raise ValueError(
            f"The data is too large for the memory. {str(error) or 'None is left'}. Use a computer "
            "with more, or save a part of the data, such as all the rows of one user in ten."
        ) from None
    except ValueError as error:
        for note in notes:  # An earlier assumption is often the real cause.
            error.add_note(f"Before that: {note}")
        raise
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return ratings


def _require(is_valid: bool, option: str, value: object, expected: str) -> None:
    if not is_valid:
        raise ValueError(f"{option}={value!r} cannot be used: it must be {expected}.")


def _rated(entries: Entries, options: Options, notes: Notes) -> Entries:
    keep = ~np.isnan(entries.rating)
    if options.implicit and (never := entries.rating <= 0).any():
        notes.append(f"Dropped {plural(never.sum(), 'count')} of 0 or less, as being no event.")
        keep &= ~never
    if not keep.any():
        raise ValueError("There are no ratings: each one is empty or counts as not rated.")
    entries = entries.keep(keep)
    if options.implicit:
        entries.rating = np.ones(len(entries.rating))
    elif options.unrated is None:
        scores.note_markers(entries.rating, notes)
    return entries


def _assemble(entries: Entries, ids_as_given: bool, options: Options, notes: Notes) -> pd.DataFrame:
    users = ids.parse(entries.user, "user", ids_as_given, notes)
    items = ids.parse(entries.item, "item", ids_as_given, notes)
    ratings = pd.DataFrame({"user": users, "item": items, "rating": entries.rating})
    if entries.time:
        when = times.parse(entries.time, options, notes)
        untimed = np.isnat(when)
        if not untimed.all():
            ratings["timestamp"] = when
        if untimed.any():
            notes.append(
                f"Found no time for {untimed.sum():,} of {plural(len(when), 'rating')}, the first "
                f"at {entries.time.first(untimed)}. They were kept, but cannot be split by time."
            )
    for name, cells in entries.extra.items():
        ratings[name] = extras.parse(cells, notes)
    if len(ratings) >= 20 and users.is_unique and items.is_unique:
        notes.append(
            f"No user or item occurs twice in {len(ratings):,} rows. That looks like a catalogue "
            "rather than ratings: check the file, and which columns were taken."
        )
    return ratings


def _keeps_repeats(ratings: pd.DataFrame, has_kinds: bool, options: Options, notes: Notes) -> bool:
    """Whether this is a log of events whose repeats matter, when the caller has not said."""
    if options.wide or (ratings["rating"] != 1).any():
        return False
    repeats = returns = ratings.duplicated(["user", "item"]).sum()
    if has_kinds and "timestamp" in ratings:  # To view an item and then buy it is one visit.
        days = ratings.assign(timestamp=ratings["timestamp"].dt.floor("D"))
        returns -= days.duplicated(["user", "item", "timestamp"]).sum()
    # A dropped row would take its kept values, such as its revenue, with it.
    if not (returns > len(ratings) / 20 or (repeats and options.keep)):
        return False
    notes.append(
        f"Kept {plural(repeats, 'repeat')} of a user and item among {len(ratings):,} events. Pass "
        "repeats=True to confirm that people come back to an item, or repeats=False to keep only "
        "each pair's first event."
    )
    return True


def _once_per_pair(ratings: pd.DataFrame, options: Options, notes: Notes) -> pd.DataFrame:
    repeated = ratings[ratings.duplicated(["user", "item"], keep=False)]
    if repeated.empty:
        return ratings
    timed, implicit = "timestamp" in ratings, options.implicit
    if timed:  # A row with a time always beats one without.
        unknown = "last" if implicit else "first"
        repeated = repeated.sort_values("timestamp", kind="stable", na_position=unknown)
    extra = repeated.index[
        repeated.duplicated(["user", "item"], keep="first" if implicit else "last")
    ]
    kept = "first event" if implicit else "latest rating" if timed else "last rating in the table"
    if options.keep:
        kept += f" with that row's {listing(options.keep)}"
    advice = "" if options.wide else " If people come back to an item, pass repeats=True."
    notes.append(
        f"Dropped {plural(len(extra), 'repeat')} of a user and item, by "
        f"{listing(ratings['user'][extra].unique(), 3)}, keeping each pair's {kept}.{advice}"
    )
    return ratings.drop(index=extra).reset_index(drop=True)
