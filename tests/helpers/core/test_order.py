import numpy as np
import pandas as pd
import pytest

from rec_helpers._core.hashing import draw
from rec_helpers._core.order import read_lists, top_k


def scored(scores, n_users=400):
    """Give every user the same score for each of the items 0, 1, 2 and so on."""
    users, items = np.divmod(np.arange(n_users * len(scores)), len(scores))
    return pd.DataFrame({"user": users, "item": items, "score": np.array(scores)[items]})


def chosen(lists):
    return set(zip(lists["user"], lists["item"], lists["rank"], strict=True))


@pytest.mark.parametrize(
    "scores",
    [
        [5.0] * 4,
        [0.0, -0.0, 0.0, -0.0],
        [-np.inf] * 4,
        [np.finfo(float).min] * 4,
        *(size * (1 + 1e-13 * np.array([2, 1, 0, -1])) for size in (5, 4, -3.3, 1e-20, 1e20)),
    ],
)
def test_tied_items_come_first_equally_often(scores):
    firsts = top_k(scored(scores), 1, seed=42)["item"]
    assert np.bincount(firsts) == pytest.approx([100] * 4, abs=35)  # four deviations


@pytest.mark.parametrize("size", [1e-20, 5, 1e20])
def test_a_small_real_difference_is_no_tie(size):
    assert set(top_k(scored([size, size * (1 + 1e-8)]), 1, seed=42)["item"]) == {1}


@pytest.mark.parametrize("k", [1, 3, 20])
@pytest.mark.parametrize("presorted", [False, True])
def test_agrees_with_a_plain_sort_by_score_then_luck(k, presorted):
    table = scored(range(12)).sample(frac=0.6, random_state=k)
    table["score"] = np.random.default_rng(k).integers(5, size=len(table))
    if presorted:
        table = table.sort_values(["user", "score"], ascending=False)
    luck = draw(table["user"], table["item"], 7, "ties")
    plain = table.assign(luck=luck).sort_values(["score", "luck"], ascending=[False, True])
    plain["rank"] = plain.groupby("user").cumcount() + 1
    assert chosen(top_k(table, k, seed=7)) == chosen(plain[plain["rank"] <= k])


def test_ties_depend_on_the_seed_but_not_on_row_order_or_other_users():
    table = scored([1.0] * 6)
    lists = top_k(table, 3, seed=1)
    assert chosen(top_k(table[::-1], 3, seed=1)) == chosen(lists)
    assert chosen(top_k(table.query("user == 9"), 3, seed=1)) == chosen(lists.query("user == 9"))
    assert chosen(top_k(table, 3, seed=2)) != chosen(lists)


def test_equal_ranks_tie_as_equal_scores_do():
    table = scored([3, 2, 2, 2, 1])
    by_rank = table.assign(rank=4 - table["score"]).drop(columns="score")
    assert chosen(read_lists(by_rank, 2, seed=1)) == chosen(top_k(table, 2, seed=1))


@pytest.mark.parametrize(("now", "tick"), [(1.7e9, 1), (1.7e9, 0.001), (1.7e12, 1), (1.7e18, 1e3)])
def test_unix_times_are_in_order(now, tick):
    assert set(top_k(scored(now + tick * np.arange(4), 20), 1, seed=42)["item"]) == {3}
