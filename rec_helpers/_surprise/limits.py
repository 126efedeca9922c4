"""The data and settings that a Surprise algorithm cannot take, and does not say so itself."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from surprise import NMF, SVD, AlgoBase, CoClustering, KNNBasic, SlopeOne, SVDpp
from surprise.prediction_algorithms.knns import SymmetricAlgo

from rec_helpers._core.memory import check_memory

# How many square matrices each similarity holds while it is computed.
MATRICES = {"msd": 3, "cosine": 5, "pearson_baseline": 5, "pearson": 7}


def check_before(algorithm: AlgoBase, train: pd.DataFrame) -> None:
    name, remedy = type(algorithm).__name__, "Use SVD or PureSVD, or a sample of the {}s."
    if isinstance(algorithm, SymmetricAlgo):
        side = "user" if algorithm.sim_options["user_based"] else "item"
        similarity = algorithm.sim_options.get("name", "msd").lower()
        if similarity not in MATRICES and type(algorithm).__module__.startswith("surprise"):
            raise ValueError(
                f"{name} has no similarity {similarity!r}. Pass one of {list(MATRICES)}."
            )
        matrices = MATRICES.get(similarity, 3)
        check_memory(name, train[side].nunique(), side, matrices, remedy.format(side))
    if isinstance(algorithm, SlopeOne):
        check_memory(name, train["item"].nunique(), "item", 2, remedy.format("item"))
    if isinstance(algorithm, KNNBasic) and min(algorithm.k, algorithm.min_k) < 1:
        raise ValueError(
            f"{name} has k={algorithm.k} and min_k={algorithm.min_k}, and would average no "
            "neighbours, which divides by zero. Pass 1 or more for both."
        )


def whole_number_factor(algorithm: AlgoBase, ratings: pd.Series) -> int:
    """Return what to multiply the ratings by. Two algorithms would read 3.5 as 3."""
    if not isinstance(algorithm, CoClustering | SlopeOne):
        return 1
    for factor in (1, 2, 4, 10, 100):
        scaled = factor * ratings.to_numpy(float)
        if np.allclose(scaled, scaled.round()):
            return factor
    raise ValueError(
        f"{type(algorithm).__name__} can learn only from ratings in whole steps. Round them to two "
        "decimals or fewer, or use another algorithm."
    )


@contextmanager
def explained_zero_division(algorithm: AlgoBase, train: pd.DataFrame) -> Iterator[None]:
    try:
        yield
    except ZeroDivisionError as error:
        name = type(algorithm).__name__
        if isinstance(algorithm, SymmetricAlgo) and (train["rating"] == 0).any():
            raise ValueError(
                f"{name} divided by zero because of ratings that are 0: cosine similarity is "
                "undefined when all of someone's shared ratings are zero. Use "
                "sim_options={'name': 'msd'}, or add 1 to every rating and to the threshold."
            ) from error
        raise


def check_after(algorithm: AlgoBase) -> None:
    if not isinstance(algorithm, NMF | SVD | SVDpp):
        return
    low, high = algorithm.trainset.rating_scale
    if isinstance(algorithm, NMF):
        if (low < 0 or high > 5) and _misses_the_mean(algorithm):
            raise ValueError(
                f"NMF has not settled on ratings from {low:g} to {high:g}: its factors are "
                "positive, and start at a size that suits a scale of 1 to 5. Rescale the ratings "
                "and the threshold to that, or use SVD."
            )
    elif not np.isfinite(algorithm.qi).all():
        raise ValueError(
            f"{type(algorithm).__name__} diverged: its steps are too large for ratings from "
            f"{low:g} to {high:g}. Lower lr_all, or shrink the ratings, as np.log1p does for "
            "counts."
        )


def _misses_the_mean(nmf: NMF) -> bool:
    """Off its scale NMF overshoots and undershoots by turns, even on its own training ratings."""
    sample = list(nmf.trainset.all_ratings())[:: 1 + nmf.trainset.n_ratings // 2_000]
    errors = [nmf.estimate(user, item) - rating for user, item, rating in sample]
    return not abs(np.mean(errors)) <= 0.25 * np.std([rating for *_, rating in sample])
