import tracemalloc

import numpy as np
import pytest
from scipy import stats

import rec_helpers as rh
from rec_helpers.bootstrap import RESAMPLES, resampled_means

VALUES = np.random.default_rng(0).normal(3, 2, 2_000)


def test_agrees_with_the_textbook_interval_on_a_large_sample():
    error = VALUES.std() / np.sqrt(len(VALUES))
    expected = VALUES.mean() + 1.96 * error * np.array([-1, 1])
    assert rh.bootstrap_interval(VALUES) == pytest.approx(expected, abs=0.2 * error)


@pytest.mark.parametrize("values", [VALUES[:5], VALUES[:29], [0.5] * 80, [0] * 500 + [1] * 9])
def test_too_little_and_no_bounds_gives_no_interval(values):
    with pytest.warns(UserWarning, match="no interval.*bounds="):
        assert np.isnan(rh.bootstrap_interval(values)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("hits", "n"), [(0, 50), (3, 50), (10, 20), (12, 12)])
def test_too_few_hits_within_bounds_give_the_clopper_pearson_interval(hits, n):
    exact = stats.binomtest(hits, n).proportion_ci()
    found = rh.bootstrap_interval([1] * hits + [0] * (n - hits), bounds=(0, 1))
    assert found == pytest.approx(tuple(exact), abs=0.01)


@pytest.mark.parametrize("bounds", [(0, 0.5), (1, 0), 1, (0, np.inf), ("0", "1")])
def test_bounds_that_do_not_hold_the_values_are_refused(bounds):
    with pytest.raises(ValueError, match="the values run from 0 to 1"):
        rh.bootstrap_interval([0, 1], bounds=bounds)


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
