import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import rec_helpers as rh
from rec_helpers import beyond_accuracy
from rec_helpers.beyond_accuracy import times_shown

# Of four users, all rated w, two rated x, and one each y and z.
TRAIN = pd.DataFrame({"user": list("abcdabcd"), "item": list("wwwwxxyz"), "rating": 3.0})
LISTS = pd.DataFrame({"user": list("ccdd"), "item": list("xzxy"), "rank": [1, 2, 1, 2]})
MEASURES = [rh.coverage, rh.novelty, rh.concentration]


def test_times_shown_counts_every_training_item():
    assert times_shown(LISTS, TRAIN, 2).to_dict() == {"w": 0, "x": 2, "y": 1, "z": 1}


def test_coverage_by_hand():
    assert rh.coverage(LISTS, TRAIN) == 3 / 4
    assert rh.coverage(LISTS, TRAIN, k=1) == 1 / 4


def test_novelty_by_hand():
    assert rh.novelty(LISTS, TRAIN) == (1 + 2 + 1 + 2) / 4
    assert rh.novelty(LISTS, TRAIN, k=1) == 1


def test_concentration_by_hand():
    assert rh.concentration(LISTS, TRAIN) == (-3 * 0 - 1 * 1 + 1 * 1 + 3 * 2) / (4 * 4)
    assert rh.concentration(LISTS, TRAIN, k=1) == 3 / 4
    assert rh.concentration(LISTS.assign(item=list("wxyz")), TRAIN) == 0


@pytest.mark.parametrize("measure", MEASURES)
def test_items_outside_the_catalogue_are_ignored(measure):
    unknown = pd.DataFrame({"user": ["c"], "item": ["new"], "rank": [3]})
    with pytest.warns(UserWarning, match="1 of the .* item ids in lists are not in train"):
        assert measure(pd.concat([LISTS, unknown]), TRAIN) == measure(LISTS, TRAIN)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("items", "message"), [(list("pqrs"), "No item in lists"), ([1, 2, 3, 4], "numbers in lists")]
)
def test_lists_from_another_catalogue_are_refused(measure, items, message):
    with pytest.raises(ValueError, match=message):
        measure(LISTS.assign(item=items), TRAIN)


def test_diversity_is_the_mean_over_lists_of_the_mean_over_pairs(monkeypatch):
    monkeypatch.setattr(beyond_accuracy, "SUMS_AT_ONCE", 50)
    rng = np.random.default_rng(0)
    x = rng.random((20, 12)) < 0.4
    train = pd.DataFrame(np.argwhere(x), columns=["user", "item"])
    own = [rng.permutation(12)[:length] for length in (1, 2, 3, 4, 9, 9)]
    rows = [(user, item, rank) for user, items in enumerate(own) for rank, item in enumerate(items)]
    lists = pd.DataFrame(rows, columns=["user", "item", "rank"])
    expected = np.mean([pdist(x.T[items[:5]].astype(float), "cosine").mean() for items in own[1:]])
    assert rh.diversity(lists, train, k=5) == pytest.approx(expected)
    with pytest.raises(ValueError, match="no pair. Raise k"):
        rh.diversity(lists, train, k=1)


@pytest.mark.parametrize("measure", [rh.novelty, rh.diversity])
def test_a_repeat_in_training_counts_once(measure):
    train = pd.DataFrame({"user": list("aabc"), "item": list("xyxy")})
    lists = pd.DataFrame({"user": "d", "item": list("xy"), "rank": [1, 2]})
    assert measure(lists, pd.concat([train, train.head(1)])) == measure(lists, train)
