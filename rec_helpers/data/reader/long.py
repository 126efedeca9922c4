"""The usual layout: one row per rating."""

import numpy as np

from rec_helpers.data.reader import columns, names, scores, times
from rec_helpers.data.reader.table import Cells, Entries, Notes, Options, Table, listing, plural

_FEW = 10  # A column with no more values than this may sort the rows into kinds.


def entries(table: Table, options: Options, notes: Notes) -> Entries:
    roles = columns.choose(table, options, notes)
    kept = columns.kept(table, options)
    kinds = _possible_kinds(table, roles, options)
    rows, filled = table.load({*roles.values(), *kept.values(), *kinds}, roles)
    cells = {role: table.cells(filled[c].reindex(rows), c) for role, c in roles.items()}
    skip = _not_data(table, roles, cells, notes)
    skip |= _without_ids(cells, ~skip, notes)
    has_kinds = False
    for column in kinds:
        kind, name = table.cells(filled[column].reindex(rows), column), table.names[column]
        is_ignored = column not in kept.values()
        if options.implicit and is_ignored and names.is_kind(name):
            skip |= _rejections(kind, name, ~skip, notes)
        values = list(dict.fromkeys(kind.subset(~skip).distinct[1]))
        has_kinds |= len(values) > 1 and names.is_kind(name)
        if 1 < len(values) <= _FEW and is_ignored:
            notes.append(
                f"Ignored {table.describe(column)}, so its rows count alike: "
                f"{listing(values, _FEW)}. If some are no sign of liking, such as refunds, "
                "remove those rows first."
            )
    used: dict[str | int, Cells] = {role: column.subset(~skip) for role, column in cells.items()}
    used |= {name: table.cells(filled[c].reindex(rows[~skip]), c) for name, c in kept.items()}
    if (given := used.pop("rating", None)) is None:
        return Entries(np.ones((~skip).sum()), used, has_kinds)
    rating = scores.parse(given, options, notes)
    notes.about(given, np.isnan(rating), "Dropped {row} with no rating")
    if not options.implicit and "rating" not in options.hints:
        advice = "If these are counts, not ratings, pass implicit=True. "
        advice += f"To confirm them, pass rating={roles['rating']}."
        notes.about(given, rating > 100, "Found {rating} above 100", advice)
    return Entries(rating, used, has_kinds)


def _rejections(kind: Cells, name: str, data: np.ndarray, notes: Notes) -> np.ndarray:
    """Mark the events that are no sign of liking: the event "refund", or "yes" under "Refunded"."""
    texts, is_flag = kind.distinct[1], names.is_rejection(name)
    found = [t for t in texts if names.is_rejection(t) or (is_flag and scores.value(t) == 1)]
    rows, text = kind.among(*found) & data, "Dropped {row} marked " + listing(found)
    notes.about(kind, rows, text, f"To keep them, pass keep=[{name!r}].")
    return rows


def _possible_kinds(table: Table, roles: columns.Roles, options: Options) -> list[int]:
    """Unused columns that may change what a row means. Where each row is a like, any could."""
    return [
        column
        for column, (name, sample) in enumerate(zip(table.names, table.sample, strict=True))
        if column not in roles.values()
        and (names.is_kind(name) or (options.implicit and not names.role_of(name)))
        and len(set(sample)) <= _FEW
        and not columns.mostly(times.is_date, sample)
    ]


def _without_ids(cells: dict[str, Cells], data: np.ndarray, notes: Notes) -> np.ndarray:
    found = np.zeros_like(data)
    advice = "If an empty cell means 'as above', fill it in."
    for role in ("user", "item"):
        blank = cells[role].among("") & data & ~found
        # Merged cells give each id once, on the first of its rows.
        if blank.sum() > (data & ~blank).sum() == len(cells[role].distinct[1]) - 1 > 1:
            cells[role].refuse(
                blank, f"is empty, like most {role}s. {advice} If not, delete its row."
            )
        notes.about(cells[role], blank, f"Dropped {{row}} with no {role}", advice)
        found |= blank
    if not (data & ~found).any():
        raise ValueError("There are no ratings: no row has both a user and an item.")
    return found


def _not_data(
    table: Table, roles: columns.Roles, cells: dict[str, Cells], notes: Notes
) -> np.ndarray:
    """Mark repeats of the header (left by joining files) and a closing total."""
    user, item = cells["user"], cells["item"]
    user_name, item_name = table.names[roles["user"]], table.names[roles["item"]]
    skip = user.among(user_name) & item.among(item_name) & bool(user_name)
    if skip.any():
        notes.append(f"Skipped {plural(skip.sum(), 'row')} repeating the header.")
    if skip.all():
        return skip

    last = len(skip) - 1 - int(skip[::-1].argmin())
    row = {role: column.text(last) for role, column in cells.items()}
    leading = min(roles, key=roles.__getitem__)
    if names.is_summary(row[leading]):
        # An item may well be called "Total", and so may a user who has other rows too.
        could_be_id = leading == "item" or (leading == "user" and user.among(row["user"]).sum() > 1)
        if not (could_be_id and row["user"] and row["item"]):
            place = table.place(user.values.index[last])
            notes.append(f"Skipped 1 summary row, {row[leading]!r} at {place}.")
            skip[last] = True
    return skip
