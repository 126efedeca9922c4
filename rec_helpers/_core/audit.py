"""What goes wrong with lists and predictions that were made elsewhere."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers._core.checks import check_id_types, warn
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
            warn_of_unknown_ids(ids, trained.append(tested).unique(), column, name, "train or test")
        elif (ids.get_indexer(tested) < 0).all():
            warn_of_unknown_ids(ids, tested, column, name, "test")
    if listless := (listed["user"].get_indexer(due) < 0).sum():
        or_train = ", or pass train= to leave cold users out" if rated is None else ""
        warn(
            f"{listless:,} of the {len(due):,} users to score are not in {name}, and score 0. "
            f"Give each a list, under their id and not their position in a matrix{or_train}."
        )
    if rated is not None and not repeats and (seen := rated.find(top)[0].sum()):
        warn(
            f"{seen:,} of the {len(top):,} places in {name} hold an item that the user has in "
            "train, and count as misses. Leave those items out of the lists, and check that the "
            "ids are not positions in a matrix."
        )


def in_row_order(ask: Callable[[pd.DataFrame], Any], pairs: pd.DataFrame, method: str) -> Any:
    """Give a model a copy of `pairs`, whose rows are numbered, and line its answer up with them."""
    asked = pairs.copy()
    answer = ask(asked)
    is_moved = (asked.index.name is None and _reorders(asked.index, pairs.index)) or any(
        _reorders(asked[column].to_numpy(), pairs[column].to_numpy())
        for column in pairs
        if column in asked
    )
    if is_moved:
        raise ValueError(
            f"{method} changed the order of the table that it was given, so its answers cannot be "
            "matched to the rows. Work on a copy, and answer in the given order."
        )
    if not isinstance(answer, pd.Series) or len(answer) != len(pairs):
        return answer
    labels, ids = answer.index, [pairs["user"].to_numpy(), pairs["item"].to_numpy()]
    if labels.nlevels == 2:
        for order in (ids[::-1], ids) if labels.names[0] == "item" else (ids, ids[::-1]):
            if (wanted := pd.MultiIndex.from_arrays(order)).isin(labels).all():
                return answer[~labels.duplicated()].reindex(wanted)
    levels = [labels.get_level_values(level) for level in range(labels.nlevels)]
    if len(levels) == 1 and any(np.array_equal(labels, each) for each in ids):
        if _reorders(labels, pairs.index):  # ids or row numbers? With other numbers, it shows.
            return in_row_order(ask, pairs.set_axis(pairs.index + len(pairs)), method)
        return answer
    for level in levels[::-1]:  # groupby.apply puts the rows' own labels last
        if level.name not in ("user", "item") and pairs.index.isin(level).all():
            return answer.set_axis(level).reindex(pairs.index)
    if any(_reorders(level, each) for level in levels for each in ids):
        raise ValueError(
            f"{method} returned a Series that is labelled by id, in another order than the rows. "
            "Answer in the given order, or keep the index of the table that you were given."
        )
    return answer


def _reorders(values: Any, original: Any) -> bool:
    """Whether these are the same values in another order."""
    if np.array_equal(values, original):
        return False
    return (
        pd.Series(values).value_counts().to_dict() == pd.Series(original).value_counts().to_dict()
    )
