"""Check what the metrics for one list, or one set of errors, are given."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Set
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rec_helpers._core.audit import check_flat, check_not_scores
from rec_helpers._core.checks import check_count, check_id_types

Ranked = Iterable[Hashable]
Relevant = Collection[Hashable] | Mapping[Hashable, float]


def checked_pairs(actual: ArrayLike, predicted: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return two flat arrays of finite numbers, of the same length."""
    try:
        truth, guess = np.asarray(actual, dtype=float), np.asarray(predicted, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"actual and predicted must hold only numbers ({error}). From Surprise predictions, "
            "pass [p.r_ui for p in predictions] and [p.est for p in predictions]."
        ) from error
    if truth.ndim != 1 or truth.shape != guess.shape or truth.size == 0:
        raise ValueError(
            f"actual has shape {truth.shape} and predicted {guess.shape}. "
            "Pass two flat sequences of the same length, with at least one value."
        )
    for name, values in (("actual", truth), ("predicted", guess)):
        if (bad := ~np.isfinite(values)).any():
            raise ValueError(
                f"{name} is NaN or infinite at position {bad.argmax()}. Drop or mend that pair."
            )
    return truth, guess


def checked_list(
    recommended: Ranked, relevant: Relevant, k: int
) -> tuple[list[Hashable], dict[Hashable, float]]:
    """Return the top K, with None in an empty slot, and each relevant item's gain."""
    check_count(k, "k")
    unordered = isinstance(recommended, str | Set | Mapping | pd.DataFrame)
    if unordered or not isinstance(recommended, Iterable) or _is_by_item(recommended):
        raise ValueError(
            f"recommended is a {type(recommended).__name__}. Pass a list of item ids, best first. "
            "From a Series, that is .tolist() if it holds ids, and .index if it holds scores."
        )
    unclear = isinstance(relevant, str | pd.DataFrame) or _is_by_item(relevant)
    if unclear or not isinstance(relevant, Iterable):
        raise ValueError(
            f"relevant is a {type(relevant).__name__}. Pass a set or list of items, or a dict from "
            "item to gain (a Series has .to_dict())."
        )
    top, wanted = list(recommended)[:k], list(relevant)
    check_flat(top, "recommended")
    check_flat(wanted, "relevant")
    if getattr(relevant, "name", None) != "item" and _are_labels(wanted):
        raise ValueError(
            f"relevant starts with {np.array(wanted[:6]).tolist()}, which looks like a label "
            "for each item. Pass the relevant items' ids as a set, such as "
            "set(np.flatnonzero(labels)), or a dict from item to gain."
        )
    top = [None if pd.isna(item) is True else item for item in top]
    filled = [item for item in top if item is not None]
    check_id_types("item", recommended=filled, relevant=wanted)
    check_not_scores(filled, wanted, "recommended")
    if repeats := [item for item, count in Counter(filled).items() if count > 1]:
        raise ValueError(
            f"{repeats[0]!r} is twice in the top {len(top)}. Put None in its later place, which "
            "then counts as a miss."
        )
    grades = relevant if isinstance(relevant, Mapping) else dict.fromkeys(wanted, 1.0)
    for item, grade in grades.items():
        if pd.isna(item) is True:
            raise ValueError(f"relevant holds {item!r}, which is no item. Leave it out.")
        if not isinstance(grade, Real | np.bool_) or not isfinite(grade) or grade < 0:
            raise ValueError(f"The gain of {item!r} is {grade}. Pass a number, 0 or more.")
    return top, {item: float(grade) for item, grade in grades.items() if grade > 0}


def _is_by_item(values: object) -> bool:
    """Spot a Series of numbers about items, whose values would be mistaken for item ids.

    A column of ids has a name, and its index holds row numbers, ranks or users.
    """
    if not isinstance(values, pd.Series) or values.name == "item":
        return False
    index = values.index
    if index.name == "item" or values.name in ("rating", "score", "gain", "relevance", "label"):
        return True
    if values.dtype.kind not in "biuf" or index.equals(pd.RangeIndex(len(index))):
        return False
    labelled = index.name not in (None, "rank", "user") or index.dtype.kind not in "iu"
    return index.is_unique and (values.name is None or labelled)


def _are_labels(values: list[Any]) -> bool:
    """Spot True and False, or small numbers that start at 0 and repeat, as ids would not."""
    if any(isinstance(value, bool | np.bool_) for value in values):
        return True
    distinct = set(values)
    return len(distinct) < len(values) and 0 in distinct and distinct <= set(range(6))


def checked_values(values: ArrayLike, bounds: Any) -> np.ndarray:
    """Return one finite number per user, each within `bounds` if there are any."""
    try:
        column = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError("values is not a list of numbers. Pass one number per user.") from error
    if column.ndim != 1 or column.size == 0 or not np.isfinite(column).all():
        raise ValueError(
            "values is empty, not flat, or holds NaN. Pass one number per user; a difference of "
            "two Series has NaN for the users who are in only one, which .dropna() removes."
        )
    low, high = column.min().round(9), column.max().round(9)
    is_pair = np.shape(bounds) == (2,) and all(isinstance(end, Real) for end in bounds)
    if bounds is not None and not (
        is_pair and -np.inf < bounds[0] <= low <= high <= bounds[1] < np.inf
    ):
        raise ValueError(
            f"bounds is {bounds!r}, and the values run from {low:g} to {high:g}. Pass the lowest "
            "and the highest value that any user could have."
        )
    return column


def chosen(
    name: str, choice: str, options: Mapping[str, Callable[..., float]]
) -> Callable[..., float]:
    if choice not in options:
        raise ValueError(f"{name} is {choice!r}. Pass one of {list(options)}.")
    return options[choice]


def check_gain(gain: str, grades: Mapping[Hashable, float]) -> None:
    if gain == "exponential" and max(grades.values(), default=0) > 1_000:
        raise ValueError(
            f"An exponential gain of 2 to the power {max(grades.values()):g} is too large to add "
            "up. Pass gain='linear', or grades on a small scale such as 0 to 5."
        )
