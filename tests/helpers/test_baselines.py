import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import rec_helpers as rh


def from_matrix(rated):
    users, items = np.nonzero(rated)
    return pd.DataFrame({"user": users, "item": items, "rating": 1.0 + (users + items) % 5})


def all_scores(model, train):
    fitted = rh.fit(model, train)
    return fitted.score(fitted.rated.users, fitted.rated.items)


RATED = np.random.default_rng(0).random((40, 30)) < 0.3


def test_most_popular_counts_raters_whatever_the_stars():
    train = pd.DataFrame({"user": list("abc"), "item": list("xxy"), "rating": [1, 1, 5]})
    assert all_scores(rh.MostPopular(), train).tolist() == [[2, 1]] * 3


def test_random_ranker_is_fixed_by_its_seed_and_not_by_the_batch():
    ids = np.arange(100)
    scores = rh.RandomRanker(1).score(ids, ids)
    assert (rh.RandomRanker(1).score(ids[[7]], ids[::-1]) == scores[7, ::-1]).all()
    assert np.histogram(scores, 4, (0, 1))[0] == pytest.approx([2_500] * 4, abs=175)
    for other in (rh.RandomRanker(2).score(ids, ids), scores.T, np.roll(scores, 1, axis=0)):
        assert abs(np.corrcoef(scores.ravel(), other.ravel())[0, 1]) < 0.06


def test_pure_svd_is_the_truncated_svd_of_who_rated_what():
    left, sizes, right = np.linalg.svd(RATED.astype(float))
    expected = left[:, :5] * sizes[:5] @ right[:5]
    np.testing.assert_allclose(all_scores(rh.PureSVD(5), from_matrix(RATED)), expected, atol=1e-9)


def test_pure_svd_ignores_row_order():
    train = from_matrix(RATED)
    assert (all_scores(rh.PureSVD(5), train) == all_scores(rh.PureSVD(5), train[::-1])).all()


@pytest.mark.parametrize(("shape", "factors"), [((25, 15), 4), ((15, 25), 4), ((2, 2), 1)])
def test_pure_svd_caps_its_factors_and_copes_with_a_complete_survey(shape, factors):
    with pytest.warns(UserWarning, match=f"uses {factors} factor.*not 16"):
        scores = all_scores(rh.PureSVD(), from_matrix(np.ones(shape)))
    np.testing.assert_allclose(scores, 1)


def test_pure_svd_ties_the_items_that_it_knows_nothing_about():
    two_camps = np.kron(np.eye(2), np.ones((200, 10)))[:-20]
    lists = rh.recommend(rh.fit(rh.PureSVD(2), from_matrix(two_camps)), k=1)
    assert set(lists["score"]) == {0}
    assert lists["item"].nunique() == 20


def test_pure_svd_refuses_what_it_cannot_factorise_or_score():
    with pytest.raises(ValueError, match="at least two users"):
        rh.fit(rh.PureSVD(), from_matrix(np.ones((1, 5))))
    with pytest.raises(ValueError, match="n_factors is 0"):
        rh.fit(rh.PureSVD(0), from_matrix(RATED))
    with pytest.raises(ValueError, match="99 is not in the training data"):
        rh.fit(rh.PureSVD(2), from_matrix(RATED)).score([99], [0])


def invented_log():
    """Thirty days of purchases, in which people come back to an item."""
    rng = np.random.default_rng(0)
    log = pd.DataFrame(rng.integers(0, [12, 15, 30], (150, 3)), columns=["user", "item", "day"])
    return log.assign(rating=1, timestamp=pd.to_datetime(log["day"], unit="D"))


def assert_ordered_by(model, log, key):
    """The model's scores must order each user's items exactly as `key(user, item)` does."""
    items = sorted(set(log["item"]))
    for user in set(log["user"]):
        scores, keys = rh.fit(model, log).score([user], items)[0], [key(user, i) for i in items]
        for a, b in itertools.product(range(len(items)), repeat=2):
            assert (scores[a] < scores[b]) == (keys[a] < keys[b])


def buyers(log, item):
    return len(set(log["user"][log["item"] == item]))


@pytest.mark.parametrize("days", [None, 1, 7, 10**9])
def test_popular_counts_distinct_users_of_the_last_days_and_then_of_all_time(days):
    log = invented_log()
    lately = log[log["day"] > log["day"].max() - (days or 30)]
    assert_ordered_by(rh.MostPopular(days), log, lambda _, i: (buyers(lately, i), buyers(log, i)))


def test_buy_again_counts_the_users_own_purchases_and_then_everyones():
    log = invented_log()
    times = Counter(zip(log["user"], log["item"], strict=True))
    assert_ordered_by(rh.BuyAgain(), log, lambda user, i: (times[user, i], buyers(log, i)))


@pytest.mark.parametrize(
    ("days", "change", "message"),
    [
        (0, lambda log: log, "days is 0"),
        (7, lambda log: log.drop(columns="timestamp"), "no timestamp column.*without days"),
        (7, lambda log: log.assign(timestamp=log["day"]), "length of a day is unknown"),
    ],
)
def test_days_that_cannot_be_counted_are_refused(days, change, message):
    with pytest.raises(ValueError, match=message):
        rh.fit(rh.MostPopular(days), change(invented_log()))
