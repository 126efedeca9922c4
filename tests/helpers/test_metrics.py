from math import log2, sqrt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from surprise import Prediction, accuracy

import rec_helpers as rh

TREC_MEASURES = {
    rh.precision_at_k: "P_{k}",
    rh.recall_at_k: "recall_{k}",
    rh.hit_rate_at_k: "success_{k}",
    rh.reciprocal_rank_at_k: "recip_rank",
    rh.average_precision_at_k: "map_cut_{k}",
    rh.ndcg_at_k: "ndcg_cut_{k}",
}
every_metric = pytest.mark.parametrize("metric", TREC_MEASURES)
quick = settings(max_examples=60, derandomize=True, database=None, deadline=None)
some_items = st.lists(st.integers(0, 15), unique=True)


def test_errors_by_hand():
    assert rh.mae([4.5, 3.0], [4.0, 2.0]) == 0.75
    assert rh.rmse([4.5, 3.0], [4.0, 2.0]) == pytest.approx(sqrt((0.25 + 1) / 2))


def test_errors_agree_with_surprise():
    actual, predicted = np.random.default_rng(0).uniform(1, 5, (2, 500))
    predictions = [Prediction(0, 0, *pair, {}) for pair in zip(actual, predicted, strict=True)]
    assert rh.rmse(actual, predicted) == pytest.approx(accuracy.rmse(predictions, False), abs=1e-12)
    assert rh.mae(actual, predicted) == pytest.approx(accuracy.mae(predictions, False), abs=1e-12)


def test_errors_pair_by_position_whatever_the_index():
    assert rh.mae(pd.Series([1, 5], index=[1, 0]), pd.Series([1, 5])) == 0


@pytest.mark.parametrize("metric", [rh.rmse, rh.mae])
@pytest.mark.parametrize(
    ("actual", "predicted", "message"),
    [
        ([1, 2], [1], "same length"),
        ([1, 2], [[1], [2]], "flat"),
        ([], [], "at least one"),
        ([1, np.nan], [1, 2], "actual is NaN or infinite at position 1"),
        ([1, 2], [np.inf, 2], "predicted is NaN or infinite at position 0"),
        ([4], [Prediction("a", "x", 4, 3.5, {})], "p.est"),
    ],
)
def test_unusable_errors_are_refused(metric, actual, predicted, message):
    with pytest.raises(ValueError, match=message):
        metric(actual, predicted)


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        (rh.precision_at_k, 3 / 5),
        (rh.recall_at_k, 3 / 10),
        (rh.hit_rate_at_k, 1),
        (rh.reciprocal_rank_at_k, 1 / 2),
        (rh.average_precision_at_k, (1 / 2 + 2 / 3 + 3 / 5) / 10),
        (rh.ndcg_at_k, (0.630930 + 0.5 + 0.386853) / (1 + 0.630930 + 0.5 + 0.430677 + 0.386853)),
    ],
)
def test_three_of_ten_likes_in_five_suggestions(metric, expected):
    assert metric([20, 0, 1, 21, 2, 3], range(10), 5) == pytest.approx(expected, abs=1e-6)


def test_precision_divides_by_k_even_for_a_short_list():
    assert rh.precision_at_k(["x"], {"x"}, 4) == 0.25


def test_ndcg_rewards_the_early_hit():
    assert rh.ndcg_at_k(["hit", "b", "c"], {"hit"}, 3) == 1
    assert rh.ndcg_at_k(["a", "b", "hit"], {"hit"}, 3) == 0.5
    assert rh.ndcg_at_k(["a", "b", "hit"], {"hit"}, 3, discount="reciprocal") == 1 / 3


def test_the_ideal_list_holds_likes_from_beyond_the_cut():
    assert rh.ndcg_at_k(["x", "y", "z"], {"x", "z"}, 2) == pytest.approx(0.6131, abs=1e-4)


def test_graded_gains_by_hand():
    gains, second = {"x": 1, "y": 3}, 1 / log2(3)
    assert rh.ndcg_at_k(["x", "y"], gains, 2) == pytest.approx((1 + 3 * second) / (3 + second))
    exponential = rh.ndcg_at_k(["x", "y"], gains, 2, gain="exponential")
    assert exponential == pytest.approx((1 + 7 * second) / (7 + second))


@every_metric
def test_nothing_relevant_or_nothing_listed_scores_zero(metric):
    assert metric(["x"], set(), 3) == metric([], {"x"}, 3) == metric(["x"], {"x": 0}, 3) == 0


@every_metric
@pytest.mark.parametrize("k", [1, 3, 10, 40])
def test_agrees_with_trec_eval(metric, k, trec_eval):
    rng, items = np.random.default_rng(k), [f"i{n}" for n in range(30)]
    lists, truth = {}, {}
    for user in map(str, range(100)):
        lists[user] = rng.permutation(items)[: rng.integers(1, 30)].tolist()
        judged = rng.permutation(items)[: rng.integers(1, 15)].tolist()
        truth[user] = {item: int(rng.integers(0, 4)) for item in judged}
    run = {user: {item: k - at for at, item in enumerate(lists[user][:k])} for user in lists}
    measure = TREC_MEASURES[metric].format(k=k)
    expected = trec_eval(truth, {measure}).evaluate(run)
    for user in lists:
        assert abs(metric(lists[user], truth[user], k) - expected[user][measure]) < 1e-9


@quick
@given(some_items, some_items, st.integers(1, 20))
def test_bounds(recommended, relevant, k):
    value = {metric: metric(recommended, relevant, k) for metric in TREC_MEASURES}
    assert all(0 <= each <= value[rh.hit_rate_at_k] <= 1 for each in value.values())
    assert value[rh.average_precision_at_k] <= value[rh.recall_at_k]
    assert value[rh.recall_at_k] <= rh.recall_at_k(recommended, relevant, k + 1)


@quick
@given(some_items, some_items, st.integers(1, 20))
def test_moving_hits_to_the_front_never_hurts(recommended, relevant, k):
    better = sorted(recommended, key=lambda item: item not in relevant)
    for metric in TREC_MEASURES:
        assert metric(better, relevant, k) >= metric(recommended, relevant, k)


@quick
@given(st.dictionaries(st.integers(), st.floats(0.1, 5), min_size=1), st.integers(1, 20))
def test_the_ideal_list_scores_one(gains, k):
    assert rh.ndcg_at_k(sorted(gains, key=gains.get, reverse=True), gains, k) == 1


@quick
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(-50, 50)), min_size=1))
def test_rmse_lies_between_mae_and_the_worst_error(pairs):
    actual, predicted = np.array(pairs).T
    worst = np.abs(actual - predicted).max()
    assert rh.mae(actual, predicted) <= rh.rmse(actual, predicted) <= worst


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series, pd.Index, iter])
def test_any_ordered_container_will_do(container):
    assert rh.reciprocal_rank_at_k(container([5, 7]), container([7, 9]), 2) == 0.5


BY_ITEM = pd.Series([5.0, 4.0], index=pd.Index([4, 9], name="item"), name="stars")


@every_metric
@pytest.mark.parametrize(
    ("recommended", "relevant", "k", "message"),
    [
        (["x", "y", "x"], {"x"}, 3, "'x' is twice in the top 3"),
        ([7], {"7"}, 1, "numbers in recommended but text in relevant"),
        ({"x", "y"}, {"x"}, 1, "recommended is a set"),
        (None, {"x"}, 1, "recommended is a NoneType"),
        (BY_ITEM, {4}, 1, "recommended is a Series"),
        (["x"], "x", 1, "relevant is a str"),
        ([7], 7, 1, "relevant is a int"),
        ([4], BY_ITEM, 1, "to_dict"),
        (["x"], {"x": -1}, 1, "gain of 'x'"),
        (["x"], {"x": "high"}, 1, "gain of 'x'"),
        (["x"], {"x"}, 0, "k is 0"),
        (["x"], {"x"}, 2.5, "k is 2.5"),
    ],
)
def test_unusable_lists_are_refused(metric, recommended, relevant, k, message):
    with pytest.raises(ValueError, match=message):
        metric(recommended, relevant, k)


def test_an_unknown_option_lists_the_known_ones():
    with pytest.raises(ValueError, match="log2.*reciprocal"):
        rh.ndcg_at_k(["x"], {"x"}, 1, discount="ln")


@pytest.mark.parametrize("seed", range(20))
def test_auc_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    scores = rng.random(rng.integers(2, 60))
    relevant = rng.choice(len(scores), rng.integers(1, len(scores)), replace=False)
    expected = roc_auc_score(np.isin(np.arange(len(scores)), relevant), scores)
    assert rh.auc(np.argsort(-scores), relevant) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ranking", "relevant", "message"),
    [
        ("abc", "az", "1 relevant item.* not in the ranking"),
        ("abc", "", "a relevant item and another"),
        ("ab", "ab", "a relevant item and another"),
        ("aba", "a", "'a' is twice"),
    ],
)
def test_auc_needs_a_complete_ranking_with_both_kinds(ranking, relevant, message):
    with pytest.raises(ValueError, match=message):
        rh.auc(list(ranking), set(relevant))


@pytest.mark.parametrize("grade", [1_023, 2_000])
def test_an_exponential_gain_too_large_names_the_cause(grade):
    with pytest.raises(ValueError, match="too large.*gain='linear'"):
        rh.ndcg_at_k(list("abc"), dict.fromkeys("abc", grade), 3, gain="exponential")
