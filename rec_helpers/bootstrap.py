"""Confidence intervals: how much a mean over users would vary with another sample of users."""

import numpy as np
from numpy.typing import ArrayLike

from rec_helpers._core.checks import check_seed, warn
from rec_helpers._core.metric_inputs import checked_values

RESAMPLES = 2_000
ENOUGH_VALUES, ENOUGH_THAT_DIFFER = 30, 10
ALPHA = 0.05  # how often an interval may miss the truth

Interval = tuple[float, float]


def bootstrap_interval(
    values: ArrayLike, *, seed: int = 42, bounds: Interval | None = None
) -> Interval:
    """Return `(low, high)`, a 95% confidence interval for the mean of one value per user.

    For a paired comparison, pass the difference between two models' scores, user by user.

    The bootstrap needs 30 values, of which 10 differ from the most common one. With less, pass
    `bounds`, the lowest and highest value that a user could have: `(0, 1)` for a ranking metric,
    and `(-1, 1)` for a gap in one. Without them there is no interval, and both ends are NaN.
    """
    check_seed(seed)
    column = checked_values(values, bounds)
    if is_enough(column):
        return middle(resampled_means(column, seed))
    if bounds is None:
        warn(
            f"There is no interval, as the bootstrap needs {ENOUGH_VALUES} values, of which "
            f"{ENOUGH_THAT_DIFFER} differ from the most common one. Score more users, or pass the "
            "values' bounds: bounds=(0, 1) for a ranking metric, or (-1, 1) for a gap in one."
        )
    return cautious_interval(column, bounds, seed)


def is_enough(values: np.ndarray) -> bool:
    """Whether redrawing these values can stand in for new users. It cannot redraw a missing hit."""
    most_common = np.unique(values, return_counts=True)[1].max()
    return bool(len(values) >= ENOUGH_VALUES and len(values) - most_common >= ENOUGH_THAT_DIFFER)


def resampled_means(values: np.ndarray, seed: int) -> np.ndarray:
    """Draw the rows (users) with replacement, many times, and return each draw's column means.

    Every column sees the same draws, which pairs them. Only one draw is in memory at a time.
    """
    rng, n = np.random.default_rng(seed), len(values)
    times_drawn = (np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(RESAMPLES))
    return np.array([times @ values / n for times in times_drawn])


def cautious_interval(
    values: np.ndarray, bounds: Interval | None, seed: int, alpha: float = ALPHA
) -> Interval:
    """Gaffke's interval: add one unseen user, the worst possible or the best, and weight at random.

    For values that are all 0 or 1, this is the Clopper–Pearson interval.
    """
    if bounds is None:
        return np.nan, np.nan
    distinct, counts = np.unique(values, return_counts=True)
    weights = np.random.default_rng(seed).dirichlet([*counts, 1], size=10 * RESAMPLES)
    with_worst, with_best = (np.clip(weights @ [*distinct, unseen], *bounds) for unseen in bounds)
    return middle(with_worst, alpha)[0], middle(with_best, alpha)[1]


def middle(draws: ArrayLike, alpha: float = ALPHA) -> Interval:
    low, high = np.quantile(np.asarray(draws), [alpha / 2, 1 - alpha / 2])
    return float(low), float(high)
