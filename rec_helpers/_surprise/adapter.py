"""Make any Surprise algorithm a model with `fit`, `score`, `score_pairs` and `predict`."""

import numpy as np
import pandas as pd
from surprise import NMF, SVD, AlgoBase, BaselineOnly, Dataset, KNNBasic, Reader, SVDpp

from rec_helpers._core.candidates import from_block
from rec_helpers._core.fitted import has
from rec_helpers._core.interactions import one_per_pair, positions
from rec_helpers._core.progress import Progress
from rec_helpers._surprise import limits
from rec_helpers._surprise.fast_scores import FactorScores, KNNScores

# Only these exact classes: a subclass may estimate in its own way.
FAST_PATHS: dict[type, type[FactorScores | KNNScores]] = {
    KNNBasic: KNNScores,
    **dict.fromkeys([BaselineOnly, NMF, SVD, SVDpp], FactorScores),
}
PAIRS_PER_STEP = 1_500  # their users × items block holds at most two million scores or so
SLOW_SCORES_PER_BATCH = 20_000  # keeps the progress bar moving when each score is a Python call


class SurpriseModel:
    """Wrap an algorithm. Estimates are unclipped, so that 6.2 still ranks above 5.1."""

    def __init__(self, algorithm: AlgoBase) -> None:
        self.algorithm = algorithm
        self.new_users, self.new_items = has(algorithm, "new_users"), has(algorithm, "new_items")

    def fit(self, train: pd.DataFrame) -> "SurpriseModel":
        train = one_per_pair(train[["user", "item", "rating"]])
        limits.check_before(self.algorithm, train)
        self.factor = limits.whole_number_factor(self.algorithm, train["rating"])
        if self.factor > 1:
            train = train.assign(rating=(self.factor * train["rating"]).round())
        if hasattr(self.algorithm, "verbose"):
            self.algorithm.verbose = False
        reader = Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
        trainset = Dataset.load_from_df(train, reader).build_full_trainset()
        with limits.explained_zero_division(self.algorithm, train):
            self.algorithm.fit(trainset)
        limits.check_after(self.algorithm)
        # Surprise numbers users and items in order of first appearance.
        self.users = pd.Index(pd.unique(train["user"].to_numpy()))
        self.items = pd.Index(pd.unique(train["item"].to_numpy()))
        only_known = not (self.new_users or self.new_items)
        fast_path = FAST_PATHS.get(type(self.algorithm)) if only_known else None
        self.fast_scores = fast_path(self.algorithm) if fast_path else None
        if not fast_path:
            self.scores_per_batch = SLOW_SCORES_PER_BATCH
        return self

    def score(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        if self.fast_scores:
            return self.fast_scores(positions(self.users, users), positions(self.items, items))
        item_ids = np.asarray(items).tolist()
        rows = ([self._estimate(user, item) for item in item_ids] for user in users.tolist())
        return np.array(list(rows), dtype=float)

    def score_pairs(self, pairs: pd.DataFrame) -> np.ndarray:
        """A pair with an unknown id gets Surprise's own fallback."""
        fast = self.users.get_indexer(pairs["user"]) >= 0
        fast &= (self.items.get_indexer(pairs["item"]) >= 0) & bool(self.fast_scores)
        scores, others = np.empty(len(pairs)), pairs[~fast]
        scores[fast] = from_block(self.score, pairs[fast])
        scores[~fast] = [
            self._estimate(user, item)
            for user, item in zip(others["user"].tolist(), others["item"].tolist(), strict=True)
        ]
        return scores

    def predict(self, pairs: pd.DataFrame) -> np.ndarray:
        estimates = np.empty(len(pairs))
        by_user = np.argsort(self.users.get_indexer(pairs["user"]))  # which keeps the blocks small
        with Progress(len(pairs), "Predicting", "rating") as bar:
            for start in range(0, len(pairs), PAIRS_PER_STEP):
                rows = by_user[start : start + PAIRS_PER_STEP]
                estimates[rows] = self.score_pairs(pairs.take(rows))
                bar.update(len(rows))
        return estimates

    def _estimate(self, user: object, item: object) -> float:
        return float(self.algorithm.predict(user, item, clip=False).est) / self.factor
