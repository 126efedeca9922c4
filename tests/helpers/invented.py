"""Invented ratings and models that the tests of comparisons share."""

import numpy as np
import pandas as pd
from surprise import BaselineOnly

import rec_helpers as rh

RANKING = ["Precision@10", "Recall@10", "NDCG@10", "HitRate@10", "MRR@10", "MAP@10"]
MODELS = {"Random": rh.RandomRanker(), "Popular": rh.MostPopular(), "Bias": BaselineOnly()}
MARKUP = "<b>$5 & $10</b>"


def invented_ratings(n_users=80, n_items=60):
    """Low-numbered items are rated more often, and better."""
    rng = np.random.default_rng(0)
    users, items = np.nonzero(rng.random((n_users, n_items)) < 3 / (3 + np.arange(n_items)))
    stars = np.clip(np.rint(rng.normal(4.5 - items / 20)), 1, 5)
    return pd.DataFrame({"user": users, "item": items, "rating": stars})


def table(*rows):
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


TRAIN, TEST = rh.random_split(invented_ratings())


class Fixed:
    """Give each item the same estimate for everyone."""

    def __init__(self, **estimates):
        self.estimates = estimates

    def fit(self, train):
        pass

    def score(self, users, items):
        return [[self.estimates.get(item, 0) for item in items]] * len(users)

    def predict(self, pairs):
        return [self.estimates.get(item, 0) for item in pairs["item"]]
