"""Choose which items compete for a place in each user's list."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers._core.checks import check_count, check_pairs
from rec_helpers._core.interactions import Interactions, numbered
from rec_helpers._core.split import CodedSplit


def choose_candidates(
    candidates: Any, split: CodedSplit, seed: int
) -> tuple[pd.Index | pd.DataFrame, str]:
    """Turn the option into a catalogue for everyone or a `user`, `item` table, and describe it."""
    if isinstance(candidates, str) and candidates == "all":
        had = ", also those that the user already had" if split.repeats else None
        return split.catalogue, "all items" + (had or " that the user had not rated in training")
    if isinstance(candidates, pd.DataFrame):
        check_pairs(split.rated, candidates, "candidates")
        pairs, words = candidates, "the given table of candidates"
    elif isinstance(candidates, Integral):
        check_count(candidates, "candidates")
        liked = split.held_out.liked_rows[["user", "item"]]
        pairs = pd.concat([liked, _sample_unrated(split, int(candidates), seed)])
        words = f"each user's liked test items and {candidates:,} sampled "
        words += "other items" if split.repeats else "unrated items"
    elif isinstance(candidates, str) and candidates == "rated":
        pairs, words = split.test, "only the items that each user rated in the test set"
    else:
        raise ValueError(
            f"candidates is {candidates!r}. Pass 'all', 'rated', a number of items to sample, or "
            "a table with user and item columns."
        )
    if split.catalogue_is_given:
        pairs = pairs[pairs["item"].isin(split.catalogue)]
    if not split.held_out.liked.users.isin(pairs["user"].unique()).any():
        raise ValueError(
            "candidates has no row for any of the users to score. Pass a table with a row for "
            "each user and item to rank."
        )
    return pairs, words


def by_owner(candidates: pd.DataFrame, users: pd.Index) -> pd.DataFrame:
    """Return the distinct pairs of these users, sorted and indexed by the user's position."""
    pairs = candidates[["user", "item"]].drop_duplicates()
    owners = users.get_indexer(pairs["user"])
    return pairs.set_axis(owners)[owners >= 0].sort_index(kind="stable")


def from_block(score: Callable[[Any, Any], np.ndarray], pairs: pd.DataFrame) -> np.ndarray:
    """Score all of these users against all of these items at once, and pick out the pairs."""
    if pairs.empty:
        return np.empty(0)
    row, users = numbered(pairs["user"])
    column, items = numbered(pairs["item"])
    return score(users, items)[row, column]


def _sample_unrated(split: CodedSplit, n: int, seed: int) -> pd.DataFrame:
    """Draw up to `n` items of the catalogue per user, that the user rated on neither side.

    New items can be drawn, and with repeats so can what the user had in training. Otherwise every
    candidate of such a kind would be a hit.
    """
    users, items = split.held_out.liked.users, split.catalogue
    sides = [split.test] + ([] if split.repeats else [split.train])
    barred = Interactions(pd.concat([side[["user", "item"]] for side in sides]))
    starts, columns = barred.matrix.indptr, items.get_indexer(barred.items)[barred.matrix.indices]
    rng, samples = np.random.default_rng(seed), []
    for row in barred.users.get_indexer(users):
        own = columns[starts[row] : starts[row + 1]]
        drawn = rng.choice(len(items), size=min(n + len(own), len(items)), replace=False)
        samples.append(drawn[~np.isin(drawn, own)][:n])
    counts = [len(sample) for sample in samples]
    return pd.DataFrame({"user": users.repeat(counts), "item": items[np.concatenate(samples)]})
