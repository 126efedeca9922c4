"""Train any model, and ask it for scores and ratings.

A model is a Surprise algorithm, or any object with these methods:

    fit(train)            learn from a ratings table
    score(users, items)   a users × items array, higher being better
    score_pairs(pairs)    optional: a score per row of a `user`, `item` table
    predict(pairs)        optional: a rating per row of a `user`, `item` table
"""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from surprise import AlgoBase

from rec_helpers._core.audit import in_row_order
from rec_helpers._core.candidates import from_block
from rec_helpers._core.checks import check_pairs, check_ratings
from rec_helpers._core.interactions import Interactions
from rec_helpers._surprise.adapter import SurpriseModel


@dataclass(frozen=True, repr=False)
class Fitted:
    """A trained copy of a model, with who rated what in training and the rating scale."""

    model: Any
    rated: Interactions
    scale: tuple[float, float]

    @property
    def name(self) -> str:
        is_wrapped = isinstance(self.model, SurpriseModel)
        return type(self.model.algorithm if is_wrapped else self.model).__name__

    @property
    def predicts(self) -> bool:
        return callable(getattr(self.model, "predict", None))

    def score(self, users: Any, items: Any) -> np.ndarray:
        """Return the model's users × items scores, once they are known to be usable."""
        scores = self.model.score(np.asarray(users).copy(), np.asarray(items).copy())
        if isinstance(scores, pd.DataFrame):
            scores = _in_order(_in_order(scores, users).T, items).T
        shape = (len(users), len(items))
        return _checked(scores, shape, f"{self.name}.score", "a row per user, a column per item")

    def score_pairs(self, pairs: pd.DataFrame) -> np.ndarray:
        """Score given pairs. An item absent from training comes last, unless the model says."""
        if callable(getattr(self.model, "score_pairs", None)):
            return self._ask("score_pairs", pairs, "one score per row")
        scores = np.full(len(pairs), -np.inf)
        known = self.rated.items.get_indexer(pairs["item"]) >= 0
        scores[known] = from_block(self.score, pairs[known])
        return scores

    def predict(self, pairs: pd.DataFrame) -> np.ndarray:
        estimates = self._ask("predict", pairs, "one rating per row")
        if (endless := np.isinf(estimates)).any():
            raise ValueError(
                f"{self.name}.predict returned {endless.sum():,} infinite rating(s). Look for a "
                "division by zero, and return a fallback such as the mean rating there."
            )
        return np.clip(estimates, *self.scale)

    def _ask(self, method: str, pairs: pd.DataFrame, layout: str) -> np.ndarray:
        """Call a method that answers row by row. It never sees the true ratings."""
        pairs, name = pairs[["user", "item"]].reset_index(drop=True), f"{self.name}.{method}"
        answer = in_row_order(getattr(self.model, method), pairs, name)
        return _checked(answer, (len(pairs),), name, layout)

    def __repr__(self) -> str:
        users, items = self.rated.matrix.shape
        return f"<{self.name} fitted on {users:,} users and {items:,} items>"


def fit(model: Any, train: pd.DataFrame) -> Fitted:
    """Train a copy of `model` on a ratings table. The model that you pass stays as it was."""
    check_model(model)
    check_ratings(train, "train", repeats=True)
    return train_copy(model, train, Interactions(train))


def train_copy(model: Any, train: pd.DataFrame, rated: Interactions) -> Fitted:
    """`fit`, for a model and a table that are already checked and coded."""
    try:
        model = copy.deepcopy(model)
    except TypeError as error:
        raise ValueError(
            f"{type(model).__name__} cannot be copied ({error}). Open files, connections and the "
            "like in its fit method, not in __init__."
        ) from error
    if isinstance(model, AlgoBase):
        model = SurpriseModel(model)
    model.fit(train.copy())
    scale = (float(train["rating"].min()), float(train["rating"].max()))
    return Fitted(model, rated, scale)


def predict(fitted: Fitted, pairs: pd.DataFrame) -> np.ndarray:
    """Estimate a rating for each `user`, `item` row, clipped to the training data's scale."""
    check_fitted(fitted)
    check_pairs(fitted.rated, pairs, "pairs")
    if not fitted.predicts:
        raise ValueError(
            f"{fitted.name} ranks items but predicts no rating. Call recommend, or give the model "
            "a predict(pairs) method."
        )
    return fitted.predict(pairs)


def check_model(model: Any) -> None:
    if isinstance(model, type):
        raise ValueError(f"{model.__name__} is a class. Pass a model, as in {model.__name__}().")
    if isinstance(model, Fitted):
        raise ValueError(f"{model!r} is already fitted. Pass the model that you gave to fit.")
    missing = [name for name in ("fit", "score") if not callable(getattr(model, name, None))]
    if missing and not isinstance(model, AlgoBase):
        raise ValueError(
            f"{type(model).__name__} has no {' or '.join(missing)} method. Pass a Surprise "
            "algorithm, or an object with fit(train) and score(users, items)."
        )


def check_fitted(fitted: Any) -> None:
    if not isinstance(fitted, Fitted):
        raise ValueError(
            f"This {type(fitted).__name__} did not come from rec_helpers.fit. "
            "Pass the result of fit(model, train)."
        )


def _in_order(scores: pd.DataFrame, ids: Any) -> pd.DataFrame:
    """Follow the labels, if the rows are labelled with exactly these ids."""
    labels = scores.index
    if isinstance(labels, pd.RangeIndex) or not labels.is_unique or len(labels) != len(ids):
        return scores
    rows = labels.get_indexer(ids)
    return scores.take(rows) if (rows >= 0).all() else scores


def _checked(result: Any, shape: tuple[int, ...], method: str, layout: str) -> np.ndarray:
    try:
        values = np.asarray(result, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{method} returned a {type(result).__name__} that is not a dense array of numbers. "
            f"Return one of shape {shape}: {layout}."
        ) from error
    if values.shape != shape:
        found = "None" if result is None else f"shape {values.shape}"
        raise ValueError(f"{method} returned {found}. Return shape {shape}: {layout}.")
    if (missing := np.isnan(values)).any():
        raise ValueError(
            f"{method} returned {missing.sum():,} NaN value(s). Return a number for every pair, "
            "with a fallback where the model knows nothing."
        )
    return values
