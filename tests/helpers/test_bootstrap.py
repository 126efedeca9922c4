import tracemalloc

import numpy as np
import pytest

import rec_helpers as rh
from rec_helpers.bootstrap import RESAMPLES, resampled_means

VALUES = np.random.default_rng(0).normal(3, 2, 2_000)


def test_agrees_with_the_textbook_interval_on_a_large_sample():
    error = VALUES.std() / np.sqrt(len(VALUES))
    expected = VALUES.mean() + 1.96 * error * np.array([-1, 1])
    assert rh.bootstrap_interval(VALUES) == pytest.approx(expected, abs=0.2 * error)


def test_equal_values_have_no_spread():
    with pytest.warns(UserWarning):
        assert rh.bootstrap_interval([0.5] * 8) == (0.5, 0.5)


@pytest.mark.parametrize("values", [VALUES[:5], VALUES[:29], [0] * 20, [0] * 500 + [1] * 9])
def test_an_interval_from_too_little_says_so(values):
    with pytest.warns(UserWarning, match="not to be trusted"):
        rh.bootstrap_interval(values)


@pytest.mark.filterwarnings("error")
def test_thirty_values_with_ten_hits_are_enough():
    low, high = rh.bootstrap_interval([0] * 20 + [1] * 10)
    assert 0.1 < low < 1 / 3 < high < 0.6


def test_the_seed_fixes_the_interval():
    first, again, other = (rh.bootstrap_interval(VALUES[:30], seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_columns_share_their_draws():
    means = resampled_means(np.column_stack([VALUES[:30], VALUES[:30] + 1]), seed=0)
    np.testing.assert_allclose(means[:, 1] - means[:, 0], 1)


def test_no_resamples_by_users_matrix_is_held():
    tracemalloc.start()
    rh.bootstrap_interval(VALUES)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < RESAMPLES * len(VALUES)  # less than one byte a cell


@pytest.mark.parametrize("values", [[], ["a"], {"a": 1.0}, [1, np.nan], [[1, 2], [3, 4]]])
def test_unusable_values_are_refused(values):
    with pytest.raises(ValueError, match="one number per user"):
        rh.bootstrap_interval(values)
