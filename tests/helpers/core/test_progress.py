import numpy as np
import pandas as pd
import pytest
from surprise import BaselineOnly, KNNWithMeans
from tqdm import tqdm

import rec_helpers as rh
from rec_helpers._core import progress

users, items = np.divmod(np.arange(6_000), 20)
RATINGS = pd.DataFrame({"user": users, "item": items + users % 80, "rating": 1 + items % 5})
TRAIN, TEST = rh.random_split(RATINGS)


@pytest.fixture
def everything_is_slow(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)


@pytest.mark.usefixtures("everything_is_slow")
def test_slow_work_shows_a_bar(capsys):
    rh.compare({"Means": KNNWithMeans(), "Popular": rh.MostPopular()}, TRAIN, TEST)
    rh.tune(rh.RandomRanker, {"seed": [1, 2]}, TRAIN, TEST)
    rh.predict(rh.fit(BaselineOnly(), TRAIN), RATINGS)
    shown = capsys.readouterr().err
    for label in ("Comparing", "Ranking with KNNWithMeans", "Tuning", "Predicting"):
        assert label in shown


@pytest.mark.usefixtures("everything_is_slow")
def test_the_bar_can_be_turned_off(monkeypatch, capsys):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    rh.compare({"Bias": BaselineOnly(), "Popular": rh.MostPopular()}, TRAIN, TEST)
    assert capsys.readouterr() == ("", "")


def test_quick_work_shows_nothing(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    rh.compare({"Bias": BaselineOnly(), "Popular": rh.MostPopular()}, TRAIN, TEST)
    assert capsys.readouterr() == ("", "")


class Interrupted(BaselineOnly):
    def estimate(self, u, i):
        if self.trainset.to_raw_uid(u) == 290:
            raise KeyboardInterrupt
        return 3


@pytest.mark.usefixtures("everything_is_slow")
def test_an_interrupt_closes_the_bars_and_spoils_nothing(capsys):
    models = {"Popular": rh.MostPopular(), "Bias": BaselineOnly()}
    before, open_bars = rh.compare(models, TRAIN, TEST), set(tqdm._instances)
    with pytest.raises(KeyboardInterrupt) as still_held:
        rh.compare({**models, "Stopped": Interrupted()}, TRAIN, TEST)
    assert "Ranking with Interrupted" in capsys.readouterr().err
    assert set(tqdm._instances) <= open_bars
    del still_held  # a notebook keeps the traceback too, so bars must close without its release
    pd.testing.assert_frame_equal(rh.compare(models, TRAIN, TEST).table, before.table)
