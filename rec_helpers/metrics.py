"""Metrics for one set of errors or one ranked list, written the way the formulas read.

The ranking metrics follow trec_eval: its measures P, recall, success, recip_rank, map_cut and
ndcg_cut. `recommended` is best first, and a list with nothing relevant scores 0.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Set
from itertools import accumulate
from math import isfinite, log2
from numbers import Real
from sys import maxsize

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rec_helpers._core.audit import check_flat, check_not_scores
from rec_helpers._core.checks import check_count, check_id_types

Ranked = Iterable[Hashable]
Relevant = Collection[Hashable] | Mapping[Hashable, float]

DISCOUNTS: dict[str, Callable[[int], float]] = {
    "log2": lambda rank: 1 / log2(rank + 1),
    "reciprocal": lambda rank: 1 / rank,
}
LARGEST_EXPONENT = 1_000
GAINS: dict[str, Callable[[float], float]] = {
    "linear": lambda grade: grade,
    "exponential": lambda grade: 2**grade - 1,
}


def mae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error: mean(|predicted − actual|). Values are paired by position."""
    return float(np.mean(np.abs(_errors(actual, predicted))))


def rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Root mean squared error: √mean((predicted − actual)²). Values are paired by position."""
    return float(np.sqrt(np.mean(_errors(actual, predicted) ** 2)))


def precision_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """Hits in the top K, divided by K, even if the list is shorter."""
    ranks, _ = _hit_ranks(recommended, relevant, k)
    return len(ranks) / k


def recall_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """Hits in the top K, divided by the number of relevant items."""
    ranks, n_relevant = _hit_ranks(recommended, relevant, k)
    return len(ranks) / n_relevant if ranks else 0.0


def hit_rate_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """1 if the top K holds a hit, otherwise 0."""
    ranks, _ = _hit_ranks(recommended, relevant, k)
    return 1.0 if ranks else 0.0


def reciprocal_rank_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """1 / the rank of the first hit in the top K. Its mean over users is MRR."""
    ranks, _ = _hit_ranks(recommended, relevant, k)
    return 1 / ranks[0] if ranks else 0.0


def average_precision_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """Σ precision at each hit's rank / number of relevant items. Its mean over users is MAP."""
    ranks, n_relevant = _hit_ranks(recommended, relevant, k)
    precisions = [hits / rank for hits, rank in enumerate(ranks, start=1)]
    return sum(precisions) / n_relevant if ranks else 0.0


def ndcg_at_k(
    recommended: Ranked, relevant: Relevant, k: int, *, discount: str = "log2", gain: str = "linear"
) -> float:
    """DCG / ideal DCG, where DCG = Σ gain / log2(rank + 1) over the top K.

    `relevant` holds items, each with gain 1, or maps items to gains. The ideal list is all of
    them, best first, cut at K. `discount="reciprocal"` weighs by 1 / rank, and
    `gain="exponential"` turns a gain g into 2^g − 1.
    """
    for name, choice, options in (("discount", discount, DISCOUNTS), ("gain", gain, GAINS)):
        if choice not in options:
            raise ValueError(f"{name} is {choice!r}. Pass one of {list(options)}.")

    def dcg(grades: list[float]) -> float:
        return sum(GAINS[gain](g) * DISCOUNTS[discount](rank) for rank, g in enumerate(grades, 1))

    top, grades = _top_and_grades(recommended, relevant, k)
    if gain == "exponential" and max(grades.values(), default=0) > LARGEST_EXPONENT:
        raise ValueError(
            f"An exponential gain of 2 to the power {max(grades.values()):g} is too large to add "
            "up. Pass gain='linear', or grades on a small scale such as 0 to 5."
        )
    ideal = dcg(sorted(grades.values(), reverse=True)[:k])
    return dcg([grades.get(item, 0.0) for item in top]) / ideal if ideal else 0.0


def auc(ranking: Ranked, relevant: Relevant) -> float:
    """The share of (relevant, other) pairs in which the relevant item is ranked first.

    `ranking` holds every candidate, best first. A shuffled one scores 0.5 on average.
    """
    ranking, grades = _top_and_grades(ranking, relevant, k=maxsize)
    is_relevant = [item in grades for item in ranking]
    n_relevant, n_other = sum(is_relevant), is_relevant.count(False)
    if n_relevant < len(grades):
        raise ValueError(
            f"{len(grades) - n_relevant} relevant item(s) are not in the ranking. AUC needs all "
            "the candidates in order, and not a top K."
        )
    if not n_relevant or not n_other:
        raise ValueError("AUC needs a relevant item and another one. Leave this user out.")
    relevant_so_far = accumulate(is_relevant)
    in_order = sum(
        ahead for ahead, hit in zip(relevant_so_far, is_relevant, strict=True) if not hit
    )
    return in_order / (n_relevant * n_other)


def _errors(actual: ArrayLike, predicted: ArrayLike) -> np.ndarray:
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
    return guess - truth


def _is_by_item(values: object) -> bool:
    """Spot a Series of numbers about items, whose values would be mistaken for item ids."""
    if not isinstance(values, pd.Series) or values.name == "item":
        return False
    return values.index.name == "item" or values.name in ("rating", "score")


def _hit_ranks(recommended: Ranked, relevant: Relevant, k: int) -> tuple[list[int], int]:
    """Return the ranks of the hits in the top K, and the number of relevant items."""
    top, grades = _top_and_grades(recommended, relevant, k)
    return [rank for rank, item in enumerate(top, start=1) if item in grades], len(grades)


def _top_and_grades(
    recommended: Ranked, relevant: Relevant, k: int
) -> tuple[list[Hashable], dict[Hashable, float]]:
    """Check the arguments, and return the top K and the items whose gain is above 0."""
    check_count(k, "k")
    unordered = isinstance(recommended, str | Set | Mapping | pd.DataFrame)
    if unordered or not isinstance(recommended, Iterable) or _is_by_item(recommended):
        kind = type(recommended).__name__
        raise ValueError(f"recommended is a {kind}. Pass a list of item ids, best first.")
    unclear = isinstance(relevant, str | pd.DataFrame) or _is_by_item(relevant)
    if unclear or not isinstance(relevant, Iterable):
        raise ValueError(
            f"relevant is a {type(relevant).__name__}. Pass a set or list of items, or a dict from "
            "item to gain (a Series has .to_dict())."
        )
    top = list(recommended)[:k]
    wanted = list(relevant)
    check_flat(top, "recommended")
    check_flat(wanted, "relevant")
    check_id_types("item", recommended=top, relevant=wanted)
    check_not_scores(top, wanted, "recommended")
    if repeats := [item for item, count in Counter(top).items() if count > 1]:
        raise ValueError(f"{repeats[0]!r} is twice in the top {len(top)}. List each item once.")
    grades = relevant if isinstance(relevant, Mapping) else dict.fromkeys(wanted, 1.0)
    for item, grade in grades.items():
        if not isinstance(grade, Real | np.bool_) or not isfinite(grade) or grade < 0:
            raise ValueError(f"The gain of {item!r} is {grade}. Pass a number, 0 or more.")
    return top, {item: float(grade) for item, grade in grades.items() if grade > 0}
