from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from surprise import (
    NMF,
    SVD,
    AlgoBase,
    BaselineOnly,
    CoClustering,
    KNNBasic,
    KNNWithMeans,
    SlopeOne,
)

import rec_helpers as rh

TRAIN = pd.DataFrame({"user": list("aabbc"), "item": list("wxwyz"), "rating": [1, 5, 2, 4, 3.0]})


class Generous(AlgoBase):
    def estimate(self, u, i):
        return {"y": 5.67, "z": 6.67}.get(self.trainset.to_raw_iid(i), 3)


def test_ranks_by_the_unclipped_estimate_and_predicts_the_clipped_one():
    fitted = rh.fit(Generous(), TRAIN)
    lists = rh.recommend(fitted, users=["a"])
    assert lists[["item", "score"]].to_numpy().tolist() == [["z", 6.67], ["y", 5.67]]
    assert rh.predict(fitted, lists).tolist() == [5, 5]


def test_the_scale_is_the_datas_own():
    fitted = rh.fit(BaselineOnly(), TRAIN.assign(rating=TRAIN["rating"] + 5))
    assert rh.predict(fitted, TRAIN).min() > 6


def test_columns_are_read_by_name():
    reordered = TRAIN[["user", "rating", "item"]]
    expected = rh.predict(rh.fit(SVD(random_state=0), TRAIN), TRAIN)
    assert (rh.predict(rh.fit(SVD(random_state=0), reordered), reordered) == expected).all()


def test_a_cold_pair_gets_surprises_fallback():
    cold = pd.DataFrame({"user": ["new"], "item": ["new"]})
    assert rh.predict(rh.fit(SVD(), TRAIN), cold).tolist() == [3]


@pytest.mark.parametrize("model", [KNNBasic(), BaselineOnly(), SVD(verbose=True)])
def test_fitting_prints_nothing(model, capsys):
    rh.fit(model, TRAIN)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("kind", [KNNBasic, KNNWithMeans])
def test_cosine_with_zero_ratings_names_the_cause(kind):
    with pytest.raises(ValueError, match="ratings that are 0.*msd"):
        rh.fit(kind(sim_options={"name": "cosine"}), TRAIN.assign(rating=[0, 0, 1, 1, 1]))


class Faulty(AlgoBase):
    def fit(self, trainset):
        return 1 / 0


def test_another_division_by_zero_is_not_blamed_on_cosine():
    with pytest.raises(ZeroDivisionError):
        rh.fit(Faulty(), TRAIN.assign(rating=[0, 0, 1, 1, 0]))


def test_svd_that_diverges_on_play_counts_names_the_cause():
    with pytest.raises(ValueError, match="SVD diverged.*from 1 to 90000"):
        rh.fit(SVD(random_state=0), TRAIN.assign(rating=[1, 90_000, 40, 7_000, 3]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [CoClustering, SlopeOne])
def test_half_stars_are_not_truncated(kind):
    model = kind(random_state=0) if kind is CoClustering else kind()
    whole, halves = (rh.fit(model, TRAIN.assign(rating=TRAIN["rating"] / n)) for n in (1, 2))
    np.testing.assert_allclose(rh.predict(halves, TRAIN), rh.predict(whole, TRAIN) / 2)
    with pytest.raises(ValueError, match="whole steps"):
        rh.fit(model, TRAIN.assign(rating=TRAIN["rating"] / 7))


@pytest.mark.filterwarnings("error")
def test_nmf_off_its_scale_is_refused():
    rng = np.random.default_rng(0)
    users, items = np.nonzero(rng.random((40, 40)) < 0.4)
    stars = pd.DataFrame({"user": users, "item": items, "rating": rng.integers(1, 6, len(users))})
    rh.fit(NMF(random_state=0), stars)
    with pytest.raises(ValueError, match="NMF has not settled on ratings from 20 to 100"):
        rh.fit(NMF(random_state=0), stars.assign(rating=20 * stars["rating"]))


def test_knn_without_neighbours_names_the_cause():
    with pytest.raises(ValueError, match="min_k=0.*1 or more"):
        rh.fit(KNNBasic(min_k=0), TRAIN)


def test_an_unknown_similarity_names_the_known_ones():
    with pytest.raises(ValueError, match="no similarity 'jaccard'.*cosine"):
        rh.fit(KNNBasic(sim_options={"name": "jaccard"}), TRAIN)


def test_a_repeated_pair_trains_once_with_its_highest_rating():
    log = pd.concat([TRAIN.assign(rating=1.0), TRAIN])
    trainset = rh.fit(BaselineOnly(), log).model.algorithm.trainset
    assert (trainset.n_ratings, trainset.global_mean) == (5, 3)


@pytest.fixture
def sixteen_gb_free(monkeypatch):
    monkeypatch.delenv("MEM_LIMIT", raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=16e9))
    monkeypatch.setattr(AlgoBase, "fit", lambda *_: pytest.fail("fitting began"))


@pytest.mark.usefixtures("sixteen_gb_free")
@pytest.mark.parametrize(
    ("model", "side", "matrices"),
    [
        (KNNBasic(), "user", 3),
        (KNNBasic(sim_options={"name": "cosine"}), "user", 5),
        (KNNBasic(sim_options={"name": "pearson_baseline"}), "user", 5),
        (KNNWithMeans(sim_options={"name": "Pearson", "user_based": False}), "item", 7),
        (SlopeOne(), "item", 2),
    ],
)
def test_a_matrix_too_large_is_refused_before_it_is_allocated(model, side, matrices):
    train = pd.DataFrame({"user": 0, "item": 0, "rating": 3.0, side: np.arange(50_000)})
    with pytest.raises(
        ValueError, match=f"50,000 {side}s.*{matrices} matrices of 20.0 GB.*Use SVD"
    ):
        rh.fit(model, train)


@pytest.mark.usefixtures("sixteen_gb_free")
def test_a_containers_share_of_memory_counts(monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", str(psutil.Process().memory_info().rss + 2_000_000_000))
    with pytest.raises(ValueError, match="2.0 GB of memory"):
        rh.fit(KNNBasic(), pd.DataFrame({"user": np.arange(9_200), "item": 0, "rating": 3.0}))
