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
    cells = {role: column.keep(~skip) for role, column in cells.items()}
    extra = {name: table.cells(filled[c].reindex(rows[~skip]), c) for name, c in kept.items()}
    has_kinds = False
    for column in kinds:
        values = table.cells(filled[column].reindex(rows[~skip]), column).distinct[1]
        values = list(dict.fromkeys(values))
        has_kinds |= len(values) > 1 and names.is_kind(table.names[column])
        if 1 < len(values) <= _FEW and column not in kept.values():
            notes.append(
                f"Ignored {table.describe(column)}, so its rows count alike: "
                f"{listing(values, _FEW)}. If some are no sign of liking, such as refunds, "
                "remove those rows first."
            )

    if "rating" not in cells:
        rating = np.ones((~skip).sum())
    else:
        rating = scores.parse(cells["rating"], options, notes)
        if (absent := np.isnan(rating)).any():
            notes.append(
                f"Dropped {plural(absent.sum(), 'row')} with no rating, the first at "
                f"{cells['rating'].first(absent)}."
            )
        if not options.implicit and "rating" not in options.hints and (rating > 100).any():
            notes.append(
                f"Found {plural((rating > 100).sum(), 'rating')} above 100, the first at "
                f"{cells['rating'].first(rating > 100)}. If these are counts, not ratings, pass "
                f"implicit=True. To confirm them, pass rating={roles['rating']}."
            )
    return Entries(cells["user"], cells["item"], rating, cells.get("timestamp"), extra, has_kinds)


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
    for role in ("user", "item"):
        if (blank := cells[role].among("") & data & ~found).any():
            notes.append(
                f"Dropped {plural(blank.sum(), 'row')} with no {role}, the first at "
                f"{cells[role].first(blank)}. If an empty cell means 'as above', fill it in."
            )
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
