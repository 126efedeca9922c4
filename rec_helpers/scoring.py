"""The table of metrics, and the ranking metrics of `metrics.py` for every user's list at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers._core.audit import audit_lists
from rec_helpers._core.checks import check_columns, check_ratings, check_threshold
from rec_helpers._core.interactions import Interactions, with_coded_ids
from rec_helpers._core.order import read_lists
from rec_helpers._core.split import CodedSplit


class Hits:
    """Every hit in every user's top K: whose it is, its `rank`, and the hits `so_far` with it."""

    def __init__(self, top: pd.DataFrame, liked: Interactions, k: int) -> None:
        is_hit, owner = liked.find(top)
        self.k, self.n_relevant = k, np.diff(liked.matrix.indptr)
        self.owner, self.rank = owner[is_hit], top["rank"].to_numpy()[is_hit]  # still best first
        self.so_far = (
            pd.Series(self.owner).groupby(self.owner, sort=False).cumcount().to_numpy() + 1
        )
        self.count = self.total(np.ones(len(self.rank)))

    def total(self, per_hit: np.ndarray) -> np.ndarray:
        """Add up a number for each hit, user by user."""
        return np.bincount(self.owner, weights=per_hit, minlength=len(self.n_relevant))


def _ndcg(hits: Hits) -> np.ndarray:
    ideal_length = np.minimum(hits.n_relevant, hits.k)
    ideal_dcg = np.cumsum(1 / np.log2(np.arange(ideal_length.max(initial=0)) + 2))
    return hits.total(1 / np.log2(hits.rank + 1)) / ideal_dcg[ideal_length - 1]


@dataclass(frozen=True)
class Metric:
    """A ranking metric's formula turns `Hits` into a score per user. An error metric's turns
    errors into a loss per rating. `finish` is applied to the mean of those.
    """

    column: str
    name: str
    better: int  # +1 if higher is better, −1 if lower is
    meaning: str  # for a reader who has not met it
    formula: Callable[[Any], np.ndarray]
    ranks: bool = True
    finish: Callable[[Any], Any] = lambda mean: mean

    def label(self, k: int) -> str:
        return f"{self.name}@{k}" if self.ranks else self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return find_metric, (self.column, 0)  # a formula cannot be pickled, but a comparison can


METRICS = [
    Metric(
        "rmse",
        "RMSE",
        -1,
        "the error of a predicted rating, with large misses weighing more",
        np.square,
        ranks=False,
        finish=np.sqrt,
    ),
    Metric("mae", "MAE", -1, "how far a predicted rating is off, on average", np.abs, ranks=False),
    Metric(
        "precision",
        "Precision",
        +1,
        "the share of a list that the user went on to like",
        lambda hits: hits.count / hits.k,
    ),
    Metric(
        "recall",
        "Recall",
        +1,
        "the share of what a user went on to like that was in their list",
        lambda hits: hits.count / hits.n_relevant,
    ),
    Metric(
        "ndcg", "NDCG", +1, "how close a list comes to the best possible one, from 0 to 1", _ndcg
    ),
    Metric(
        "hit_rate",
        "HitRate",
        +1,
        "the share of users whose list held something that they went on to like",
        lambda hits: np.minimum(hits.count, 1),
    ),
    Metric(
        "mrr",
        "MRR",
        +1,
        "how near the top of a list the first liked item comes, from 0 to 1",
        lambda hits: hits.total((hits.so_far == 1) / hits.rank),
    ),
    Metric(
        "map",
        "MAP",
        +1,
        "how many of the liked items a list holds, and how early, from 0 to 1",
        lambda hits: hits.total(hits.so_far / hits.rank) / hits.n_relevant,
    ),
]
LABELS = {metric.column: metric.name for metric in METRICS if metric.ranks}


def find_metric(name: Any, k: int) -> Metric:
    """Look a metric up by its column, such as "ndcg", or its label, such as "NDCG@10"."""
    base, at, cut = str(name).lower().partition("@")
    for metric in METRICS:
        if base in (metric.column, metric.name.lower()) and (metric.ranks or not at):
            if at and cut != str(k):
                raise ValueError(
                    f"metric is {name!r}, but the lists are cut at k={k}. Pass "
                    f"{metric.label(k)!r}, or evaluate with another k."
                )
            return metric
    raise ValueError(f"metric is {name!r}. Pass one of {[metric.column for metric in METRICS]}.")


def score_lists(
    lists: pd.DataFrame,
    test: pd.DataFrame,
    *,
    k: int = 10,
    threshold: float = 4.0,
    train: pd.DataFrame | None = None,
    seed: int = 42,
    repeats: bool = False,
) -> pd.DataFrame:
    """Score lists against test ratings: one row per user who has something relevant.

    `lists` has `user`, `item`, and `rank` or `score`. A user with no list scores 0. Given `train`,
    users absent from it are left out, as in `compare`, and unknown ids and seen items are counted
    in a warning. `repeats=True` is for a log in which people come back to an item.
    """
    top = read_lists(lists, k, seed)
    check_columns(test, "test", ["user", "item", "rating"], allow_gaps=True)
    test = with_coded_ids(test)
    if train is None:
        check_ratings(test, "test", repeats)
        check_threshold(threshold, test["rating"])
        rated, liked = None, Interactions(test[test["rating"] >= threshold])
    else:
        split = CodedSplit(train, test, threshold, repeats)
        rated, liked = split.rated, split.liked
    audit_lists(top, test, liked.users, rated, repeats, "lists")
    return ranking_scores(top, liked, k)


def ranking_scores(top: pd.DataFrame, liked: Interactions, k: int) -> pd.DataFrame:
    """Return a row per user in `liked`, from lists that are in order and cut at `k`."""
    hits = Hits(top, liked, k)
    scores = {metric.column: metric.formula(hits) for metric in METRICS if metric.ranks}
    return pd.DataFrame(scores, index=liked.users.rename("user"), dtype=float)


def error_scores(test: pd.DataFrame, estimates: np.ndarray) -> pd.DataFrame:
    """Return each user's summed losses, and the `count` of ratings in those sums."""
    errors = estimates - test["rating"].to_numpy(float)
    losses = {metric.column: metric.formula(errors) for metric in METRICS if not metric.ranks}
    return pd.DataFrame(losses).assign(count=1.0).groupby(test["user"].to_numpy()).sum()


def metric_value(metric: Metric, means: Any) -> Any:
    """Turn the column means of either kind of per-user table into the metric's value."""
    return metric.finish(means[metric.column] / means.get("count", 1))
