"""Each conclusion that lesson 05 draws, on both data sets. A test's name is the claim."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy.stats import ttest_1samp

import rec_helpers as rh
from rec_helpers.judging import TOO_CLOSE

from .every_lesson import EveryLesson, panels_of


class TestComparing(EveryLesson):
    number, n_panels = 5, 1
    REFERENCE = {
        "ml-small-2016": [
            [0.904795, 0.697230, 0.637832, 0.291393, 0.889229],
            [0.972202, 0.748640, 0.701502, 0.329403, 0.890412],
        ],
        "ml-100k": [
            [0.939557, 0.740769, 0.653404, 0.272426, 0.906570],
            [0.985369, 0.777509, 0.697325, 0.288433, 0.911855],
        ],
    }

    def test_the_worked_example(self, lesson):
        rows = [(5, 4.6), (2, 4.2), (4, 3.8), (5, 3.1)]
        ranked = [lesson.predictions["SVD"][0]._replace(r_ui=true, est=est) for true, est in rows]
        assert lesson.recipe_precision_recall(ranked, k=3) == (1 / 2, 1 / 3)

    def test_the_table_has_the_reference_figures_and_split_winners(self, lesson, dataset):
        table = lesson.table
        assert (
            approx(np.array(self.REFERENCE[dataset]), abs=1e-4)
            == table[["SVD", "k-NN"]].to_numpy().T
        )
        assert table["Winner"].tolist()[:3] == ["SVD", "SVD", "k-NN"]
        assert lesson.per_user["SVD"].mean().tolist() == approx(lesson.helper)

    def test_k_never_hands_precision_to_svd_but_the_threshold_does(self, lesson):
        (panel,) = panels_of(lesson)

        def svd_leads(**values):
            return [
                np.greater(*(bar.get_height() for bar in ax.patches))
                for ax in panel.chart(**values).axes
            ]

        assert not any(svd_leads(k=k)[0] for k in panel.controls["k"].options)
        assert svd_leads(threshold=4.5)[:2] == [True, True]

    def test_the_precision_gap_is_real_and_the_ndcg_gap_is_tiny(self, lesson, dataset):
        interval = rh.bootstrap_interval(lesson.gap)
        assert interval == approx(np.percentile(lesson.means, [2.5, 97.5]), abs=0.003)
        low, high = lesson.ndcg_interval
        assert interval[0] > 0 and 0 < high < 0.015
        assert abs(low) < 0.0005 if dataset == "ml-100k" else low < 0

    def test_the_lead_comes_from_users_whom_svd_serves_nothing(self, lesson):
        assert lesson.served["SVD"].mean() < lesson.served["k-NN"].mean() - 0.04
        assert lesson.low < 0 and lesson.fair_gap.mean() < lesson.gap.mean() / 4

    def test_the_t_test_is_scipys_and_agrees_with_the_intervals(self, lesson):
        every, served = (ttest_1samp(gaps, 0).statistic for gaps in (lesson.gap, lesson.fair_gap))
        assert f"All users: the gap is {every:.1f} standard errors" in lesson.said
        assert served < 0 and every > 2

    def test_winners_are_named_by_the_three_rules(self):
        def winner(**hits):
            """Each model has one slot a user, and finds the like of the users in its range."""
            users = range(max(own.stop for own in hits.values()))
            train = pd.DataFrame({"user": [*users, -1, -1], "rating": 5})
            train["item"] = ["seen"] * len(users) + ["hit", "miss"]
            test = pd.DataFrame({"user": users, "item": "hit", "rating": 5})
            lists = {
                name: test[["user"]].assign(
                    item=np.where(test["user"].isin(own), "hit", "miss"), rank=1
                )
                for name, own in hits.items()
            }
            return rh.compare(lists, train, test, k=1).winners["HitRate@1"]

        assert winner(a=range(40), runner_up=range(34), none=range(80, 80)) == "a"
        assert winner(a=range(40), runner_up=range(34), third=range(47, 80)) == TOO_CLOSE
        assert winner(a=range(20), b=range(5)) == "a"
        assert winner(a=range(19), b=range(5)) == TOO_CLOSE

    def test_svd_keeps_the_errors_and_ranking_is_nearly_level(self, lesson):
        result = lesson.result
        assert result.winners["RMSE"] == result.winners["MAE"] == "SVD"
        assert result.gaps["gap"].iloc[2:].max() < 0.015
        assert result.winners["Precision@10"] == TOO_CLOSE
        assert result.table.loc["HitRate@10"].min() > 0.99
