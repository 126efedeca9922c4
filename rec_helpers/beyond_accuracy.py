"""Which part of the catalogue a set of lists shows. None of these needs test ratings."""

import numpy as np
import pandas as pd

from rec_helpers._core.audit import warn_of_unknown_ids
from rec_helpers._core.checks import check_columns, check_id_types
from rec_helpers._core.interactions import Interactions, distinct
from rec_helpers._core.order import read_lists

SUMS_AT_ONCE = 5_000_000


def coverage(lists: pd.DataFrame, train: pd.DataFrame, *, k: int = 10, seed: int = 42) -> float:
    """The share of training items that are in at least one user's top K.

    This and the next three measures ignore listed items that are absent from `train`, and warn.
    """
    return float((times_shown(lists, train, k, seed) > 0).mean())


def novelty(lists: pd.DataFrame, train: pd.DataFrame, *, k: int = 10, seed: int = 42) -> float:
    """The mean of −log2(share of training users who rated the item) over all slots, in bits."""
    shown = times_shown(lists, train, k, seed)
    rated = Interactions(train)
    share = rated.raters().reindex(shown.index) / len(rated.users)
    return float(np.average(np.log2(1 / share), weights=shown))


def concentration(
    lists: pd.DataFrame, train: pd.DataFrame, *, k: int = 10, seed: int = 42
) -> float:
    """The Gini index of how often each training item is shown: 0 if evenly, near 1 if a few rule.

    With the n counts in rising order, it is Σ (2i − n − 1) · count_i / (n · Σ count_i).
    """
    counts = np.sort(times_shown(lists, train, k, seed).to_numpy())
    n = len(counts)
    return float((2 * np.arange(1, n + 1) - n - 1) @ counts / (n * counts.sum()))


def diversity(lists: pd.DataFrame, train: pd.DataFrame, *, k: int = 10, seed: int = 42) -> float:
    """The mean of 1 − cosine over the pairs of items in a list, averaged over the lists.

    An item is the 0/1 vector of who rated it. Scaled to length 1, a list's n vectors add up to
    one whose squared length is n + 2 · Σ cosines, so no pair need be visited.
    """
    listed = Interactions(_top_in_catalogue(lists, train, k, seed))
    rated = Interactions(train)
    columns = rated.items.get_indexer(listed.items)
    vectors = rated.matrix[:, columns].multiply(rated.raters().to_numpy()[columns] ** -0.5).T
    several = listed.matrix[np.diff(listed.matrix.indptr) > 1]
    n = np.diff(several.indptr)
    if len(n) == 0:
        raise ValueError("No list holds two training items, so there is no pair. Raise k.")
    batches = np.array_split(np.arange(len(n)), 1 + len(n) * len(rated.users) // SUMS_AT_ONCE)
    squared = np.concatenate([(several[rows] @ vectors).power(2).sum(axis=1) for rows in batches])
    return float(np.mean(1 - (squared - n) / (n * (n - 1))))


def times_shown(lists: pd.DataFrame, train: pd.DataFrame, k: int, seed: int = 42) -> pd.Series:
    """Count the top-K lists that hold each training item. Other items are not in the catalogue."""
    top = _top_in_catalogue(lists, train, k, seed)
    catalogue = pd.Index(np.asarray(train["item"].unique()), name="item")
    return top["item"].value_counts().reindex(catalogue, fill_value=0)


def _top_in_catalogue(lists: pd.DataFrame, train: pd.DataFrame, k: int, seed: int) -> pd.DataFrame:
    top = read_lists(lists, k, seed)
    check_columns(train, "train", ["user", "item"])
    check_id_types("item", lists=top["item"], train=train["item"])
    known = top["item"].isin(train["item"].unique())
    if not known.any():
        raise ValueError("No item in lists is in train. Pass the table that the model learnt from.")
    warn_of_unknown_ids(distinct(top["item"]), distinct(train["item"]), "item", "lists", "train")
    return top[known]
