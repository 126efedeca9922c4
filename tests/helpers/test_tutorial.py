from math import log2

import pytest
from surprise import SVD, KNNBasic

import rec_helpers as rh
from rec_helpers.tutorial import calculate_ndcg_at_k, calculate_precision_recall_at_k

# RMSE, MAE, Precision@10, Recall@10 and NDCG@10, measured in plain Surprise 1.1.5.
REFERENCE = {
    ("ml-100k", "SVD"): (0.939557, 0.740769, 0.653404, 0.272426, 0.906570),
    ("ml-100k", "k-NN"): (0.985369, 0.777509, 0.697325, 0.288433, 0.911855),
    ("ml-small-2016", "SVD"): (0.904795, 0.697230, 0.637832, 0.291393, 0.889229),
    ("ml-small-2016", "k-NN"): (0.972202, 0.748640, 0.701502, 0.329403, 0.890412),
}
MODELS = {"SVD": SVD(random_state=42), "k-NN": KNNBasic(sim_options={"user_based": True})}


def predictions(user, *pairs):
    return [(user, item, true, estimate, {}) for item, (true, estimate) in enumerate(pairs)]


@pytest.mark.parametrize("name", MODELS)
def test_reference_figures(dataset, ratings, name):
    train, test = rh.random_split(ratings)
    estimates = rh.predict(rh.fit(MODELS[name], train), test)
    rows = list(zip(test["user"], test["item"], test["rating"], estimates, strict=True))
    figures = (
        rh.rmse(test["rating"], estimates),
        rh.mae(test["rating"], estimates),
        *calculate_precision_recall_at_k(rows),
        calculate_ndcg_at_k(rows),
    )
    assert figures == pytest.approx(REFERENCE[dataset, name], abs=1e-4)


def test_only_estimates_at_the_threshold_count_as_recommended():
    cautious = predictions("a", (5, 4.5), (2, 3.9), (5, 3.8), (1, 3), (2, 2))
    assert calculate_precision_recall_at_k(cautious, k=5) == (1, 0.5)


def test_the_ideal_list_only_sorts_the_top_k():
    assert calculate_ndcg_at_k(predictions("a", (5, 4.9), (1, 4.5), (5, 4.0)), k=2) == 1


def test_a_user_without_a_hit_counts_in_precision_but_not_in_ndcg():
    rows = predictions("a", (1, 5), (5, 4)) + predictions("b", (1, 3))
    assert calculate_precision_recall_at_k(rows) == (0.25, 0.5)
    assert calculate_ndcg_at_k(rows) == pytest.approx(1 / log2(3))
    assert calculate_ndcg_at_k(rows, rating_threshold=6) == 0


def test_ties_stay_in_input_order():
    rows = predictions("a", (1, 5), (5, 5))
    assert calculate_precision_recall_at_k(rows, k=1) == (0, 0)
    assert calculate_precision_recall_at_k(rows[::-1], k=1) == (1, 1)


@pytest.mark.parametrize("recipe", [calculate_precision_recall_at_k, calculate_ndcg_at_k])
@pytest.mark.parametrize("rows", [[], [("a", "x", 4)], [("a", "x", None, 4.0, {})]])
def test_anything_but_test_predictions_is_refused(recipe, rows):
    with pytest.raises(ValueError, match=r"test\(testset\)"):
        recipe(rows)
