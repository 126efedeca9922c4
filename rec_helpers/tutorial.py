"""The widely copied recipe for scoring Surprise predictions, with its flattering choices intact.

It ranks only the items that each user rated in the test set. Lesson 05 builds it, and lesson 06
shows what it measures. To judge a model, use `compare`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from rec_helpers._core.checks import check_count
from rec_helpers.metrics import DISCOUNTS

Predictions = Iterable[Sequence[Any]]  # (user, item, true rating, estimate, details)
Ranked = list[tuple[float, float]]  # one user's (true rating, estimate), best estimate first


def calculate_precision_recall_at_k(
    predictions: Predictions, k: int = 10, rating_threshold: float = 4.0
) -> tuple[float, float]:
    """Return the recipe's mean precision and recall, over all users.

    An item in the top K counts as recommended only if its estimate reaches the threshold.
    Precision is hits over recommended items, recall is hits over liked test items, and each is 0
    when its denominator is. `predictions` is what a Surprise model's `test(testset)` returns.
    """
    return _scores(_ranked_by_user(predictions), k, rating_threshold)[:2]


def calculate_ndcg_at_k(
    predictions: Predictions, k: int = 10, rating_threshold: float = 4.0
) -> float:
    """Return the recipe's mean NDCG, with binary gains.

    The ideal list only re-sorts the top K, and users with no liked item there are dropped. If
    that is everyone, the result is 0.
    """
    return _scores(_ranked_by_user(predictions), k, rating_threshold)[2]


def _scores(users: list[Ranked], k: int, threshold: float) -> tuple[float, float, float]:
    """Return the recipe's mean precision, recall and NDCG."""
    check_count(k, "k")
    discount, precisions, recalls, ndcgs = DISCOUNTS["log2"], [], [], []
    for ranked in users:
        recommended = [true for true, estimate in ranked[:k] if estimate >= threshold]
        hits = sum(true >= threshold for true in recommended)
        liked = sum(true >= threshold for true, _ in ranked)
        precisions.append(hits / len(recommended) if recommended else 0.0)
        recalls.append(hits / liked if liked else 0.0)
        if ranks := [rank for rank, (true, _) in enumerate(ranked[:k], 1) if true >= threshold]:
            ideal = range(1, len(ranks) + 1)
            ndcgs.append(sum(map(discount, ranks)) / sum(map(discount, ideal)))
    return fmean(precisions), fmean(recalls), fmean(ndcgs) if ndcgs else 0.0


def _ranked_by_user(predictions: Predictions) -> list[Ranked]:
    """Group by user, and sort by estimate. Ties stay in the order given."""
    by_user = defaultdict(list)
    try:
        for user, _item, true, estimate, *_ in predictions:
            by_user[user].append((float(true), float(estimate)))
    except (TypeError, ValueError) as error:
        raise ValueError(
            "Each prediction needs a user, an item, a true rating and an estimate. "
            "Pass the list that a Surprise model's test(testset) returns."
        ) from error
    if not by_user:
        raise ValueError("predictions is empty. Pass the list that model.test(testset) returns.")
    return [sorted(pairs, key=lambda pair: -pair[1]) for pairs in by_user.values()]
