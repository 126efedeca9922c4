"""Line up what a model answers with what it was asked, and refuse what cannot be used."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def by_label(scores: pd.DataFrame, ids: Any) -> pd.DataFrame:
    """Follow the labels, if the rows are labelled with exactly these ids."""
    labels = scores.index
    if isinstance(labels, pd.RangeIndex) or not labels.is_unique or len(labels) != len(ids):
        return scores
    rows = labels.get_indexer(ids)
    return scores.take(rows) if (rows >= 0).all() else scores


def as_array(result: Any, shape: tuple[int, ...], method: str, layout: str) -> np.ndarray:
    try:
        values = np.asarray(result, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{method} returned a {type(result).__name__} that is not a dense array of numbers. "
            f"Return one of shape {shape}: {layout}."
        ) from error
    if values.shape != shape:
        found = "None" if result is None else f"shape {values.shape}"
        raise ValueError(f"{method} returned {found}. Return shape {shape}: {layout}.")
    if (missing := np.isnan(values)).any():
        raise ValueError(
            f"{method} returned {missing.sum():,} NaN value(s). Return a number for every pair, "
            "with a fallback where the model knows nothing."
        )
    return values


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
