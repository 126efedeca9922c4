import threading

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from surprise import SVD

import rec_helpers as rh

TRAIN = pd.DataFrame({"user": list("aabb"), "item": list("xyxz"), "rating": [1, 5, 2, 4.0]})
USERS, ITEMS, GRID = list("ab"), list("xyz"), np.array([[1.0, 2, 3], [4, 5, 6]])


class Returns:
    """An own model that answers every question with the same thing."""

    def __init__(self, answer):
        self.answer = answer

    def fit(self, train):
        pass

    def score(self, users, items):
        return self.answer

    def predict(self, pairs):
        self.columns_seen = list(pairs)
        return self.answer


@pytest.mark.parametrize(
    "answer",
    [
        GRID.tolist(),
        GRID.astype(int),
        GRID.astype("float32"),
        pd.DataFrame(GRID),
        pd.DataFrame(GRID, USERS, ITEMS),
        pd.DataFrame(GRID, USERS, ITEMS).iloc[::-1, [1, 2, 0]],
    ],
)
def test_scores_may_come_in_any_dense_form(answer):
    lists = rh.recommend(rh.fit(Returns(answer), TRAIN))
    assert lists.to_numpy().tolist() == [["a", "z", 1, 3], ["b", "y", 1, 5]]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (GRID.T, r"Returns.score returned shape \(3, 2\). Return shape \(2, 3\)"),
        (GRID[0], r"shape \(3,\)"),
        (None, "returned None"),
        (np.where(GRID > 4, np.nan, GRID), "2 NaN"),
        (sparse.csr_array(GRID), "not a dense array"),
        ([ITEMS, ITEMS], "not a dense array of numbers"),
    ],
)
def test_unusable_scores_are_refused(answer, message):
    with pytest.raises(ValueError, match=message):
        rh.recommend(rh.fit(Returns(answer), TRAIN))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("huge", [np.inf, np.finfo(float).max])
@pytest.mark.parametrize("k", [1, 2])
def test_endless_scores_rank_first_or_last_and_never_bring_back_a_seen_item(huge, k):
    train = TRAIN.drop(index=1).assign(item=list("xyz"))
    lists = rh.recommend(rh.fit(Returns([[huge, -huge, huge], [-huge, 0, 0]]), train), k=k)
    assert lists.groupby("user")["item"].sum().to_dict() == {"a": "zy"[:k], "b": "x"}


def test_predictions_are_clipped_and_made_without_the_true_ratings():
    fitted = rh.fit(Returns([0, 2.5, 5, 9]), TRAIN)
    assert rh.predict(fitted, TRAIN).tolist() == [1, 2.5, 5, 5]
    assert fitted.model.columns_seen == ["user", "item"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (3.0, r"Return shape \(4,\)"),
        ([1, 2, 3, np.nan], "1 NaN"),
        ([1, 2, 3, np.inf], "1 infinite"),
    ],
)
def test_unusable_predictions_are_refused(answer, message):
    with pytest.raises(ValueError, match=message):
        rh.predict(rh.fit(Returns(answer), TRAIN), TRAIN)


def test_a_model_that_only_ranks_predicts_nothing():
    with pytest.raises(ValueError, match="MostPopular ranks items but predicts no rating"):
        rh.predict(rh.fit(rh.MostPopular(), TRAIN), TRAIN)


class Careless:
    """An own model that overwrites whatever it is handed."""

    def fit(self, train):
        train.loc[:, "rating"] = 0.0
        del train["user"]

    def score(self, users, items):
        users[:], items[:] = users[::-1], items[::-1]
        return GRID

    def predict(self, pairs):
        pairs.loc[:, "item"] = "x"
        return np.ones(len(pairs))


def test_a_model_that_overwrites_its_arguments_harms_nothing():
    train = TRAIN.copy()
    fitted = rh.fit(Careless(), train)
    rh.predict(fitted, train)
    for _ in range(2):
        assert rh.recommend(fitted).to_numpy().tolist() == [["a", "z", 1, 3], ["b", "y", 1, 5]]
    pd.testing.assert_frame_equal(train, TRAIN)
    assert fitted.scale == (1, 5)
    assert GRID.tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SVD, r"as in SVD\(\)"),
        ("SVD", "no fit or score method"),
        (rh.fit(rh.MostPopular(), TRAIN), "<MostPopular fitted on 2 users and 3 items> is already"),
        (Returns(threading.Lock()), "cannot be copied"),
    ],
)
def test_what_is_no_model_is_refused(model, message):
    with pytest.raises(ValueError, match=message):
        rh.fit(model, TRAIN)


def test_an_unfitted_model_cannot_recommend():
    with pytest.raises(ValueError, match=r"fit\(model, train\)"):
        rh.recommend(rh.MostPopular())


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (TRAIN.assign(rating=[4, np.nan, 2, 1]), r"missing \(NaN\) rating in 1 row.*index 1"),
        (TRAIN.assign(rating=[4, np.inf, 2, 1]), "infinite"),
        (TRAIN.assign(user=["a", None, "b", "b"]), "missing .* user"),
        (TRAIN.astype({"rating": str}), "pd.to_numeric"),
        (TRAIN.rename(columns={"user": "userId"}), "one column called 'user'.*userId"),
        (TRAIN[["user", "item", "item", "rating"]], "one column called 'item'"),
        (TRAIN.head(0), "no rows"),
        (TRAIN.to_numpy(), "DataFrame"),
    ],
)
def test_what_is_no_ratings_table_is_refused(train, message):
    with pytest.raises(ValueError, match=message):
        rh.fit(SVD(), train)


def test_a_model_and_a_function_get_dated_rows_in_time_order():
    train = pd.DataFrame({"user": 1, "item": [3, 1, 2], "rating": 5, "timestamp": [30, 10, 20]})
    given = []

    class Sequence(rh.RandomRanker):
        def fit(self, rows):
            given.append(rows["item"].tolist())

    def function(rows):
        given.append(rows["item"].tolist())
        return pd.DataFrame({"user": [1], "item": 4, "rank": 1})

    rh.compare({"Class": Sequence(), "Function": function}, train, train.head(1).assign(item=4))
    assert given == [[1, 2, 3]] * 2
