"""Each conclusion that lesson 09 draws, on both data sets. A test's name is the claim."""

import numpy as np
import pytest
from pytest import approx

import rec_helpers as rh

from .every_lesson import EveryLesson, decimals, panels_of, says
from .lessons import evaluate
from .test_lesson_08 import tables_given_to_tune

NDCG = "NDCG@10"


def with_seed(lesson, cell_id, seed):
    """Run one of the lesson's simulations again, with other random numbers."""
    (cell,) = (cell for cell in lesson.cells if cell.id == cell_id)
    namespace = dict(lesson.namespace)
    evaluate(cell.source.replace("default_rng(42)", f"default_rng({seed})"), namespace)
    return namespace


class TestStrongBaselines(EveryLesson):
    number, n_panels = 9, 2

    def test_the_new_model_clearly_beats_the_untuned_baseline(self, lesson):
        assert lesson.claim.winners[NDCG] == "PureSVD"

    def test_the_table_worked_by_hand_is_what_both_codes_give(self, lesson):
        assert lesson.cosines.loc[lesson.new_to_ana, ["Layla", "Roxanne"]].to_numpy().tolist() == [
            [3 / 4, 2 / 4],
            [1 / 4, 1 / 4],
            [0, 0],
        ]
        assert lesson.said.count("[1.25, 0.5, 0.0]") == 2
        assert lesson.ours.tolist() == approx(lesson.helpers.tolist())

    def test_the_score_rises_and_falls_as_the_lists_grow_more_famous(self, lesson):
        scores = lesson.by_penalty.table.loc[NDCG]
        assert scores[3] < scores[30] < scores[300] > scores[3_000] > scores[30_000]
        novelty = [rh.novelty(own, lesson.tune_train) for own in lesson.by_penalty.lists.values()]
        assert novelty == sorted(novelty, reverse=True)
        assert f"{scores[300]:.3f}" in says(panels_of(lesson)[0], value=300)

    def test_each_model_has_as_many_tries_and_peaks_inside_its_grid(self, lesson):
        for search in lesson.searches.values():
            assert len(search.trials) == 5 and 0 < search.trials["score"].idxmax() < 4

    def test_tuning_never_sees_a_test_row(self, lesson):
        assert tables_given_to_tune(lesson).merge(lesson.test, on=["user", "item"]).empty

    def test_the_setting_can_matter_more_than_the_model(self, lesson):
        best = [search.trials["score"].max() for search in lesson.searches.values()]
        assert np.ptp(lesson.searches["EASE"].trials["score"]) > np.ptp(best)

    def test_the_lead_is_gone_once_both_are_tuned(self, lesson):
        assert lesson.fair.against("EASE").at[(NDCG, "PureSVD"), "gap"] < 0

    def test_more_tries_raise_the_validation_score_but_not_the_test_score(self, lesson):
        for seed in range(10):
            simulated = with_seed(lesson, "curse-code", seed)
            validation, test = simulated["on_validation"], simulated["on_test"]
            kept = [validation[:, :tries].argmax(axis=1) for tries in (1, 2, 10, 100)]
            rows = np.arange(len(test))
            assert (np.diff([validation[rows, best].mean() for best in kept]) > 0.01).all()
            assert [test[rows, best].mean() for best in kept] == approx([0.3] * 4, abs=0.003)
        shown = decimals(says(panels_of(lesson)[1], tries=100))
        assert shown[0] > 0.37 and shown[1] == approx(0.3, abs=0.003)

    @pytest.mark.parametrize("seed", range(10))
    def test_some_metric_has_a_false_winner_several_times_as_often(self, lesson, seed):
        clear = with_seed(lesson, "flips-code", seed)["clear"]
        assert clear.shape[1] == 18 and clear.mean().max() <= 0.05
        assert 3 * 0.05 < clear.any(axis=1).mean() < 9 * 0.05

    def test_scores_move_between_folds_far_less_than_the_gap_to_popular(self, lesson):
        scores = lesson.pooled.per_split.xs(NDCG, level="metric")
        movement = (scores.max() - scores.min()).max()
        gap = scores[["PureSVD", "EASE"]].sub(scores["Popular"], axis=0).min(axis=None)
        assert 0.005 < movement < gap / 3
