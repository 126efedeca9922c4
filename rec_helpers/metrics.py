"""Metrics for one set of errors or one ranked list, written the way the formulas read.

The ranking metrics follow trec_eval: its measures P, recall, success, recip_rank, map_cut and
ndcg_cut. `recommended` is best first, and a list with nothing relevant scores 0.
"""

from collections.abc import Callable
from itertools import accumulate
from math import log2
from sys import maxsize

import numpy as np
from numpy.typing import ArrayLike

from rec_helpers._core.metric_inputs import (
    Ranked,
    Relevant,
    check_gain,
    checked_list,
    checked_pairs,
    chosen,
)

DISCOUNTS: dict[str, Callable[[int], float]] = {
    "log2": lambda rank: 1 / log2(rank + 1),
    "reciprocal": lambda rank: 1 / rank,
}
GAINS: dict[str, Callable[[float], float]] = {
    "linear": lambda grade: grade,
    "exponential": lambda grade: 2**grade - 1,
}


def mae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Mean absolute error: the mean size of the errors. Values are paired by position."""
    actual, predicted = checked_pairs(actual, predicted)  # now two arrays of the same length
    errors = predicted - actual
    return float(np.mean(np.abs(errors)))


def rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Root mean squared error: the root of the mean of the squared errors."""
    actual, predicted = checked_pairs(actual, predicted)  # now two arrays of the same length
    errors = predicted - actual
    return float(np.sqrt(np.mean(errors**2)))


def precision_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """Hits in the top K, divided by K, even if the list is shorter.

    In every ranking metric, `recommended` is a list of items, best first, in which `None` is an
    empty slot. `relevant` is a collection of items, or a dict from item to gain, in which a gain
    of 0 means not relevant.
    """
    top, relevant = checked_list(recommended, relevant, k)  # `top` is the first k items
    hits = sum(item in relevant for item in top)
    return hits / k


def recall_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """Hits in the top K, divided by the number of relevant items."""
    top, relevant = checked_list(recommended, relevant, k)  # `top` is the first k items
    hits = sum(item in relevant for item in top)
    return hits / len(relevant) if relevant else 0.0


def hit_rate_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """1 if the top K holds a hit, otherwise 0."""
    top, relevant = checked_list(recommended, relevant, k)  # `top` is the first k items
    return float(any(item in relevant for item in top))


def reciprocal_rank_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """1 / the rank of the first hit in the top K. Its mean over users is MRR."""
    top, relevant = checked_list(recommended, relevant, k)  # `top` is the first k items
    ranks = [rank for rank, item in enumerate(top, start=1) if item in relevant]
    return 1 / ranks[0] if ranks else 0.0


def average_precision_at_k(recommended: Ranked, relevant: Relevant, k: int) -> float:
    """Σ precision at each hit's rank / number of relevant items. Its mean over users is MAP."""
    top, relevant = checked_list(recommended, relevant, k)  # `top` is the first k items
    ranks = [rank for rank, item in enumerate(top, start=1) if item in relevant]
    precisions = [hits / rank for hits, rank in enumerate(ranks, start=1)]
    return sum(precisions) / len(relevant) if relevant else 0.0


def ndcg_at_k(
    recommended: Ranked, relevant: Relevant, k: int, *, discount: str = "log2", gain: str = "linear"
) -> float:
    """DCG / ideal DCG, where DCG = Σ gain / log2(rank + 1) over the top K.

    `relevant` holds items, each with gain 1, or maps items to gains. The ideal list is all of
    them, best first, cut at K. `discount="reciprocal"` weighs by 1 / rank, and
    `gain="exponential"` turns a gain g into 2^g − 1.
    """
    top, grades = checked_list(recommended, relevant, k)  # `grades` maps items to gains
    check_gain(gain, grades)
    gain_of, weight_of = chosen("gain", gain, GAINS), chosen("discount", discount, DISCOUNTS)

    def dcg(in_order: list[float]) -> float:
        return sum(gain_of(grade) * weight_of(rank) for rank, grade in enumerate(in_order, start=1))

    actual = dcg([grades.get(item, 0.0) for item in top])
    ideal = dcg(sorted(grades.values(), reverse=True)[:k])
    return actual / ideal if ideal else 0.0


def auc(ranking: Ranked, relevant: Relevant) -> float:
    """The share of (relevant, other) pairs in which the relevant item is ranked first.

    `ranking` holds every candidate, best first. A shuffled one scores 0.5 on average.
    """
    ranking, grades = checked_list(ranking, relevant, k=maxsize)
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
