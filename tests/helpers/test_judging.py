"""A winner has beaten everyone, and equal models seldom get one."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from surprise import SVD, BaselineOnly

import rec_helpers as rh
from rec_helpers import bootstrap
from rec_helpers.judging import TOO_CLOSE, contests
from rec_helpers.scoring import METRICS, Hits

from .invented import Fixed, table


def ndcg_contest(**scores):
    tables = {name: pd.DataFrame({"ndcg": values}) for name, values in scores.items()}
    return contests(tables, k=10, seed=0)["NDCG@10"]


def test_a_worse_model_cannot_make_a_winner():
    steady, wild = np.full(100, 0.5), np.tile([0, 0.96], 50)
    assert ndcg_contest(steady=steady, wild=wild).winner == TOO_CLOSE
    contest = ndcg_contest(steady=steady, wild=wild, shadow=steady - 0.01)
    assert contest.standings[1] == "shadow" and contest.beats("steady", "shadow")
    assert (contest.winner, contest.unbeaten) == (TOO_CLOSE, ["wild"])


def test_on_real_ratings_a_third_model_leaves_rmse_too_close_to_call():
    models = {"Bias": BaselineOnly(), "SVD": SVD(n_factors=50, random_state=0)}
    models["Worse"] = BaselineOnly({"reg_u": 16})
    found = rh.compare(
        models, *rh.random_split(rh.load_ratings("ml-small-2016")), candidates="rated"
    )
    assert found.gaps.at["RMSE", "low"] > 0 and found.winners["RMSE"] == TOO_CLOSE
    assert found.unbeaten["RMSE"] == ["SVD"] and "Bias has not beaten SVD" in found.caption


def test_an_interval_that_excludes_zero_is_not_enough_without_the_t_test():
    lucky = np.r_[1, 0.1, 0.1, 0.1, 0.1, np.zeros(45)]
    contest = ndcg_contest(lucky=lucky, other=np.zeros(50))
    assert contest.gap("lucky", "other")[1] > 0 and stats.ttest_1samp(lucky, 0).pvalue > 0.05
    assert contest.winner == TOO_CLOSE


def random_scores(rng, n_relevant, n_items=300):
    """Every ranking metric for lists in which each place is a hit by chance."""
    hit = rng.random((len(n_relevant), 10)) < n_relevant[:, None] / n_items
    hits = Hits.__new__(Hits)
    hits.k, hits.n_relevant, hits.count = 10, n_relevant, hit.sum(axis=1)
    hits.owner, place = hit.nonzero()
    hits.rank, hits.so_far = place + 1, hit.cumsum(axis=1)[hit]
    return pd.DataFrame({each.column: each.formula(hits) for each in METRICS if each.ranks})


@pytest.mark.parametrize("n_users", [20, 50, 500])
def test_equal_models_get_a_winner_about_one_time_in_twenty_at_most(n_users, monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 100)
    rng, trials, named = np.random.default_rng(0), 300, []
    for seed in range(trials):
        n_relevant = 3 + rng.geometric(0.1, n_users)
        judged = contests({name: random_scores(rng, n_relevant) for name in "ab"}, 10, seed)
        named.append([contest.winner != TOO_CLOSE for contest in judged.values()])
    allowed = stats.binom.ppf(0.99, trials, 0.05)  # what a true rate of 5% stays within
    assert 0 < np.sum(named, axis=0).max() <= allowed


def test_the_caption_distrusts_an_interval_without_hits():
    train = table(*((user, "seen", 1) for user in range(40)), (-1, "x", 5), (-1, "y", 5))
    test = table(*((user, "x", 5) for user in range(40)))
    found = rh.compare({"Never": Fixed(y=5)}, train, test, k=1)
    assert found.intervals.loc["NDCG@1", "Never"].tolist() == [0, 0]
    assert "ranges of Never on" in found.caption and "not to be trusted" in found.caption
