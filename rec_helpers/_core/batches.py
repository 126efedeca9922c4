"""Make top-K lists, a batch of users at a time, so that memory stays small."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rec_helpers._core.candidates import by_owner
from rec_helpers._core.fitted import Fitted, has
from rec_helpers._core.order import lowest_tie, top_k
from rec_helpers._core.progress import Progress

SCORES_PER_BATCH = 2_000_000


def top_lists(
    fitted: Fitted,
    users: pd.Index,
    candidates: pd.Index | pd.DataFrame,
    k: int,
    seed: int,
    repeats: bool,
) -> pd.DataFrame:
    """Rank for `users`. `candidates` is a catalogue for them all, or a `user`, `item` table."""
    if isinstance(candidates, pd.DataFrame):
        pairs = by_owner(candidates, users)
    else:  # the items that the model can score come first
        offered = fitted.offers(candidates)
        items = candidates[offered].append(candidates[~offered])
    lists = []
    with Progress(len(users), f"Ranking with {fitted.name}", "user") as bar:
        for batch in _batches(fitted, len(users)):
            if isinstance(candidates, pd.DataFrame):
                theirs = pairs.loc[batch.start : batch.stop - 1]
                scored = theirs.assign(score=fitted.score_pairs(theirs))
            else:
                scored = _contenders(fitted, users[batch], items, offered.sum(), k, repeats)
            lists.append(top_k(scored, k, seed))
            bar.update(len(users[batch]))
    return pd.concat(lists, ignore_index=True)


def for_anyone(fitted: Fitted) -> Fitted:
    """Let a model serve newcomers, if it says that it can or gives everyone the same scores."""
    if has(fitted.model, "new_users"):
        return fitted
    users, items = fitted.rated.users, fitted.rated.items
    first = fitted.score(users[:1], items)
    for batch in _batches(fitted, len(users)):
        if not np.allclose(fitted.score(users[batch], items), first, rtol=1e-9, atol=0):
            raise ValueError(
                f"cold is a {fitted.name}, whose scores differ from user to user, and nothing "
                "is known of a newcomer. Pass a model that ignores who the user is, such as "
                "cold=MostPopular(), or one that sets new_users = True."
            )
    return replace(fitted, model=_SameForAll(fitted))


class _SameForAll:
    """Give any user the scores of the first one in training."""

    new_users = True

    def __init__(self, fitted: Fitted) -> None:
        self.fitted, self.new_items = fitted, has(fitted.model, "new_items")

    def score(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return np.tile(self.fitted.score(self.fitted.rated.users[:1], items), (len(users), 1))


def _batches(fitted: Fitted, n_users: int) -> list[slice]:
    """Cut the users into groups whose scores fit in memory. A slow model may ask for smaller."""
    budget = getattr(fitted.model, "scores_per_batch", SCORES_PER_BATCH)
    step = max(1, budget // len(fitted.rated.items))
    return [slice(start, start + step) for start in range(0, n_users, step)]


def _contenders(
    fitted: Fitted, users: pd.Index, items: pd.Index, n_offered: int, k: int, repeats: bool
) -> pd.DataFrame:
    """Return the allowed items that are in each user's top `k`, or tie with the last of it."""
    barred = np.empty((2, 0), int) if repeats else fitted.rated.cells(users, items)
    most_barred = np.bincount(barred[0], minlength=1).max()
    if n_offered - most_barred >= k:  # no list reaches the items that come last
        items = items[:n_offered]
    scores = fitted.score(users, items[:n_offered]) if n_offered else np.empty((len(users), 0))
    if n_offered < len(items):
        scores = np.pad(scores, [(0, 0), (0, len(items) - n_offered)], constant_values=-np.inf)
    best_first = -scores
    best_first[*barred] = np.inf
    last = min(k, len(items)) - 1
    best_first.partition(last, axis=1)
    contends = scores >= lowest_tie(-best_first[:, [last]])
    contends[*barred] = False
    row, column = np.divmod(np.flatnonzero(contends), len(items))
    return pd.DataFrame({"user": users[row], "item": items[column], "score": scores[row, column]})
