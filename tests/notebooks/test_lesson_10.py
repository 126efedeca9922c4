"""Each conclusion that lesson 10 draws, on both data sets. A test's name is the claim."""

import pandas as pd
import pytest

import rec_helpers as rh
from rec_helpers.judging import TOO_CLOSE
from rec_helpers.teaching import shop

from .every_lesson import EveryLesson, panels_of, says
from .lessons import evaluate, lesson_numbered, read

NDCG = "NDCG@10"


class TestThroughTime(EveryLesson):
    number, n_panels = 10, 2

    def test_our_window_is_the_helpers(self, lesson):
        ours = lesson.window(lesson.ratings, *lesson.begins[:2])
        for mine, theirs in zip(ours, lesson.windows[0], strict=True):
            pd.testing.assert_frame_equal(mine, theirs)

    def test_pooling_scores_more_users_than_any_one_window(self, lesson):
        per_window = lesson.replay.lists["Popular"].groupby("split")["user"].nunique()
        assert 2 * per_window.max() < len(lesson.regulars) < per_window.sum()

    def test_the_span_is_chosen_before_the_first_window_and_not_clearly(self, lesson):
        assert lesson.history["timestamp"].max() < lesson.begins[0]
        bounds = lesson.rehearsal.intervals.loc[NDCG]
        assert bounds["low"].max() < bounds["high"].min()
        assert lesson.rehearsal.winners[NDCG] == TOO_CLOSE
        lists = lesson.rehearsal.lists
        assert set(lists[7]["item"]) != set(lists[730]["item"])

    def test_little_of_eases_lead_is_left_through_time(self, lesson):
        shuffled, replayed = (
            result.against("Popular").loc[NDCG, "EASE"]
            for result in (lesson.shuffled, lesson.replay)
        )
        assert shuffled["low"] > 0.1 and replayed["gap"] < shuffled["gap"] / 4

    def test_ease_does_not_clearly_beat_the_recent_favourites(self, lesson):
        _, low, high = lesson.replay.against("Popular lately").loc[NDCG, "EASE"]
        assert low < 0 and high - low > 0.05

    def test_most_ratings_come_from_newcomers_who_seldom_return(self, lesson):
        for train, test in lesson.windows:
            assert test["user"].isin(train["user"]).mean() < 0.5
        days = lesson.ratings.groupby("user")["timestamp"].agg(lambda t: t.dt.date.nunique())
        assert days.median() == 1

    def test_counting_newcomers_raises_the_scores_and_draws_them_together(self, lesson):
        after = lesson.everyone.table.loc[NDCG]
        before = lesson.replay.table.loc[NDCG, after.index]
        assert after.min() > 1.3 * before.max()
        assert after.max() - after.min() < (before.max() - before.min()) / 2

    def test_newcomers_are_more_and_easier_and_alike_for_every_model(self, lesson):
        new, regular = lesson.by_group.loc["newcomer"], lesson.by_group.loc["regular"]
        assert new["users"].min() > regular["users"].max() and new["score"].nunique() == 1
        assert new["score"].min() > regular["score"].max()

    def test_the_slider_reverses_the_shops_winner(self, lesson):
        panel = panels_of(lesson)[1]
        assert "Winner: Buy again" in says(panel) and "Winner: Popular" in says(panel, habit=0.1)

    def test_the_page_follows_the_result(self, lesson):
        (decision,) = (each for each in lesson.outputs if isinstance(each, rh.Decision))
        assert decision.choice == "Popular lately" and "Saved replay_decision" in lesson.said


@pytest.fixture(scope="module")
def last_week():
    namespace = {"rh": rh}
    evaluate(
        next(c.source for c in read(lesson_numbered(10)).cells if c.id == "shop-code"), namespace
    )
    return namespace["last_week"]


@pytest.mark.parametrize("seed", range(10))
def test_buy_again_wins_by_habit_and_discovers_next_to_nothing(last_week, seed):
    grocer, bookshop = (last_week(shop.purchases(habit, seed)) for habit in (0.7, 0.1))
    overall, new = grocer.table.loc[NDCG], grocer.by_repeat.loc["new", NDCG]
    assert grocer.winners[NDCG] == "Buy again" and overall["Buy again"] > 1.5 * overall["EASE"]
    assert new["Buy again"] < 0.01 < new["EASE"]
    assert bookshop.against("Buy again").at[(NDCG, "Popular"), "low"] > 0


def test_the_shop_has_the_habit_that_was_planted_and_refuses_a_random_split():
    log = shop.purchases(0.7)
    first_bought = log.groupby(["user", "item"])["timestamp"].transform("min")
    later = log["timestamp"] > log["timestamp"].min()
    assert (log["timestamp"] > first_bought)[later].mean() == pytest.approx(0.7, abs=0.02)
    with pytest.raises(ValueError, match="leak"):
        rh.random_split(log)
