"""What goes wrong with lists that were made elsewhere."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers._core.checks import check_id_types, first_pair, warn
from rec_helpers._core.interactions import Interactions, distinct

MAP_BACK = "If they are positions in a matrix, map them back to ids, as in ids[positions]."


def check_flat(ids: Any, name: str) -> None:
    """Refuse lists or arrays in the places where single ids belong."""
    if not pd.api.types.infer_dtype(ids).startswith(("mixed", "unknown")):
        return
    for value in ids:
        if not isinstance(value, Hashable):
            raise ValueError(
                f"{name} holds a {type(value).__name__} where one id belongs. Pass ids alone, "
                "without scores: one user's row of a nested list, or a table after .explode()."
            )


def check_not_scores(listed: Any, known: Any, name: str) -> None:
    """Refuse fractions where the ids are integers: they are scores, and would match nothing."""
    kinds = [pd.api.types.infer_dtype(np.asarray(ids, dtype=object)) for ids in (listed, known)]
    if kinds == ["floating", "integer"] and (np.asarray(listed, dtype=float) % 1 > 0).any():
        raise ValueError(
            f"{name} holds fractions where the item ids are whole numbers. Pass the ids, best "
            "first, and not their scores."
        )


def warn_of_unknown_ids(
    listed: pd.Index, known: pd.Index, column: str, name: str, where: str
) -> None:
    """Count the listed ids that the data does not have. Each id comes once in either index."""
    if len(unknown := listed[known.get_indexer(listed) < 0]):
        warn(
            f"{len(unknown):,} of the {len(listed):,} {column} ids in {name} are not in "
            f"{where}, such as {unknown.tolist()[0]!r}. {MAP_BACK}"
        )


def audit_lists(
    top: pd.DataFrame,
    test: pd.DataFrame,
    due: pd.Index,
    rated: Interactions | None,
    repeats: bool,
    name: str,
    catalogue: pd.Index | None = None,
) -> None:
    """Warn of whatever would quietly lower these lists' scores. The users in `due` need a list."""
    listed = {column: distinct(top[column]) for column in ("user", "item")}
    for column, ids in listed.items():
        tested = distinct(test[column])
        check_id_types(column, **{name: ids}, test=tested)
        if column == "item":
            check_not_scores(ids, tested, name)
        if rated is not None:
            trained = rated.users if column == "user" else rated.items
            known = trained.append(tested)
            if column == "item" and catalogue is not None:
                known = known.append(catalogue)
            warn_of_unknown_ids(ids, known.unique(), column, name, "train or test")
        elif (ids.get_indexer(tested) < 0).all():
            warn_of_unknown_ids(ids, tested, column, name, "test")
    if unlisted := (listed["user"].get_indexer(due) < 0).sum():
        warn(
            f"{unlisted:,} of the {len(due):,} users to score are not in {name}, and score 0. If "
            "lists were made for a sample, pass that sample to compare as users=."
            + (" Pass train= to leave cold users out." if rated is None else "")
        )
    if rated is None:
        return
    seen = rated.find(top)[0].sum()
    if seen and not repeats:
        warn(
            f"{seen:,} of the {len(top):,} places in {name} hold an item that the user has in "
            "train, and count as misses. Leave those items out when the lists are made, and check "
            "that the ids are not positions in a matrix."
        )
    if repeats and not seen and (again := rated.find(test)[0]).any():
        warn(
            f"No place in {name} holds an item that the user already had, though "
            f"{again.mean():.0%} of the test rows are repeats. Most libraries filter those items "
            "out: turn that off, as with filter_already_liked_items=False in implicit."
        )


def within_candidates(
    top: pd.DataFrame, candidates: pd.Index | pd.DataFrame, is_limited: bool, name: str
) -> pd.DataFrame:
    """Return lists with plain ids, once they hold only what may be offered.

    An item outside a catalogue that `is_limited` leaves an empty slot.
    """
    filled = top["item"].notna()
    if isinstance(candidates, pd.DataFrame):
        if (out := filled & ~Interactions(candidates).find(top)[0]).any():
            raise ValueError(
                f"{out.sum():,} place(s) in {name} hold an item that is not one of the candidates, "
                f"such as {first_pair(top[out])}. Rank the same candidates there, or pass "
                "candidates='all'."
            )
    elif is_limited and (out := filled & ~top["item"].isin(candidates)).any():
        warn(f"{out.sum():,} place(s) in {name} are outside the catalogue, and count as misses.")
        filled &= ~out
    items = top["item"] if filled.all() else top["item"].astype(object).where(filled, None)
    return top.assign(user=np.asarray(top["user"]), item=np.asarray(items))
