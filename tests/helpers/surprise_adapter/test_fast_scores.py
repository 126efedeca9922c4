import numpy as np
import pandas as pd
import pytest
from surprise import NMF, SVD, BaselineOnly, KNNBasic, KNNWithMeans, SVDpp

import rec_helpers as rh
from rec_helpers._surprise import adapter, fast_scores


def invented_ratings(stars=(1, 2, 3, 4, 5)):
    """Sparse enough that many similarities are equal, in an order unrelated to the ids."""
    rng = np.random.default_rng(0)
    chance = np.outer(np.linspace(0.15, 1, 36), np.linspace(0.1, 0.9, 28))
    users, items = np.nonzero(rng.random(chance.shape) < chance)
    table = pd.DataFrame({"user": users, "item": items, "rating": rng.choice(stars, len(users))})
    return table.sample(frac=1, random_state=0)


def assert_agrees_with_surprise(fitted, users=None):
    users, items = fitted.rated.users if users is None else users, fitted.rated.items[::-1]
    algorithm = fitted.model.algorithm
    expected = [[algorithm.predict(u, i, clip=False).est for i in items] for u in users]
    np.testing.assert_allclose(fitted.score(users, items), expected, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize(
    "model",
    [
        *(kind(biased=biased, random_state=0) for kind in (SVD, NMF) for biased in (True, False)),
        SVDpp(random_state=0),
        BaselineOnly(),
        BaselineOnly({"method": "sgd"}),
    ],
)
def test_factor_models(model):
    fitted = rh.fit(model, invented_ratings())
    assert isinstance(fitted.model.fast_scores, fast_scores.FactorScores)
    assert_agrees_with_surprise(fitted)


@pytest.mark.parametrize("name", ["msd", "cosine", "pearson", "pearson_baseline"])
@pytest.mark.parametrize("user_based", [True, False])
@pytest.mark.parametrize(("k", "min_k"), [(1, 1), (3, 1), (5, 4), (2, 3), (40, 1), (40, 6)])
def test_knn(name, user_based, k, min_k):
    knn = KNNBasic(k, min_k, sim_options={"name": name, "user_based": user_based})
    fitted = rh.fit(knn, invented_ratings())
    assert isinstance(fitted.model.fast_scores, fast_scores.KNNScores)
    assert_agrees_with_surprise(fitted)


@pytest.mark.parametrize("user_based", [True, False])
@pytest.mark.parametrize("stars", [(0, 1), (-2.5, 0, 7.25)])
def test_knn_in_blocks_with_many_ties_and_ratings_of_zero(monkeypatch, user_based, stars):
    monkeypatch.setattr(fast_scores, "SIMILARITIES_AT_ONCE", 200)
    knn = KNNBasic(k=3, sim_options={"user_based": user_based, "min_support": 2})
    assert_agrees_with_surprise(rh.fit(knn, invented_ratings(stars)))


@pytest.mark.parametrize("model", [SVD(n_epochs=2, random_state=0), KNNBasic()])
def test_on_real_ratings(ratings, model):
    fitted = rh.fit(model, ratings)
    assert_agrees_with_surprise(fitted, fitted.rated.users[::300])


@pytest.mark.parametrize("model", [SVD(biased=False), NMF(), KNNBasic(k=3), KNNWithMeans()])
def test_predictions_in_blocks_are_surprises_own(model, monkeypatch):
    monkeypatch.setattr(adapter, "PAIRS_PER_STEP", 7)
    fitted = rh.fit(model, invented_ratings())
    pairs = pd.DataFrame(
        np.random.default_rng(1).integers(45, size=(90, 2)), None, ["user", "item"]
    )
    expected = [fitted.model.algorithm.predict(*pair).est for pair in pairs.to_numpy().tolist()]
    np.testing.assert_allclose(rh.predict(fitted, pairs), expected, rtol=1e-12)


class ContraryKNN(KNNBasic):
    def estimate(self, u, i):
        return -super().estimate(u, i)[0]


class ContrarySVD(SVD):
    def estimate(self, u, i):
        return -super().estimate(u, i)


@pytest.mark.parametrize("kind", [ContraryKNN, ContrarySVD, KNNWithMeans])
def test_subclasses_and_other_algorithms_go_through_predict(kind):
    assert_agrees_with_surprise(rh.fit(kind(), invented_ratings()))


def test_a_neighbour_whose_similarity_is_nan_has_no_say():
    fitted = rh.fit(KNNBasic(), invented_ratings())
    similarities = fitted.model.algorithm.sim
    similarities[0, :] = similarities[:, 0] = np.nan
    assert_agrees_with_surprise(fitted)
