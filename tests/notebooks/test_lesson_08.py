"""Each conclusion that lesson 08 draws, on both data sets. A test's name is the claim."""

import pandas as pd
import pytest

import rec_helpers as rh

from .every_lesson import EveryLesson
from .lessons import code_in, evaluate, tags

# The lesson tells the learner what to do then. With the default data, test_form.py forbids it.
MAY_PEAK_AT_AN_EDGE = "import warnings; warnings.filterwarnings('ignore', 'The best')"


def tables_given_to_tune(lesson):
    """Run the cell that tunes again, and return all the ratings that it hands over."""
    given = []
    (cell,) = (c for c in lesson.cells if c.cell_type == "code" and "rh.tune(" in c.source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rh, "tune", lambda model, grid, *tables, **_: given.extend(tables))
        evaluate(cell.source, dict(lesson.namespace))
    return pd.concat(given)


class TestOwnData(EveryLesson):
    number, n_panels = 8, 0
    settings = MAY_PEAK_AT_AN_EDGE

    def test_tuning_never_sees_a_test_row(self, lesson):
        tested = pd.concat(test for _, test in lesson.plan.splits)
        assert tables_given_to_tune(lesson).merge(tested, on=["user", "item"]).empty

    def test_the_largest_size_need_not_win(self, lesson):
        search = lesson.searches["PureSVD"]
        assert search.best.n_factors < search.trials["n_factors"].max()

    def test_the_one_call_makes_the_same_choices(self, lesson):
        (cell,) = (cell for cell in lesson.cells if cell.id == "one-call")
        names = dict(lesson.namespace)
        evaluate(code_in(cell.source), names)
        table = names["result"].table
        assert list(table) == ["Mine", "Popular", "Popular lately", "EASE"]
        pd.testing.assert_frame_equal(table, lesson.result.table[list(table)])

    def test_newcomers_make_the_gaps_smaller(self, lesson):
        overall, apart = (
            each.against("Popular").loc["NDCG@10", "gap"].drop("Popular lately").abs()
            for each in (lesson.result, lesson.with_history)
        )
        assert overall.sum() < apart.sum() / 2
        assert len(lesson.with_history.per_user["Mine"]) < len(lesson.result.per_user["Mine"]) / 2

    def test_the_capstones_hint_runs(self, lesson):
        hint = [cell.source for cell in lesson.cells if "hint" in tags(cell)][-1]
        low, high = evaluate(code_in(hint), dict(lesson.namespace))
        assert low < high
