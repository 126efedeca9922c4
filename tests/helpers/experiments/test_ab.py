import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rec_helpers.experiments import ab_test, users_per_arm

pytestmark = pytest.mark.filterwarnings("error")

ARMS = {
    "rates": lambda rng: (rng.random(300) < 0.2, rng.random(300) < 0.2),
    "skewed counts": lambda rng: rng.poisson(rng.lognormal(size=(2, 300))),
    # Student's test, which pools the spreads, would raise a false alarm 40% of the time here.
    "unequal sizes and spreads": lambda rng: (rng.normal(0, 1, 200), rng.normal(0, 3, 20)),
}


def test_a_case_worked_by_hand():
    result = ab_test([1, 2, 3], [3, 4, 5])  # an error of √(2/3), and 4 degrees of freedom
    margin = 2.7764 * np.sqrt(2 / 3)
    assert list(result.index) == ["gap", "low", "high", "p_value"]
    assert list(result) == pytest.approx([2, 2 - margin, 2 + margin, 0.0705], abs=1e-4)


@pytest.mark.parametrize("kind", ARMS)
def test_equal_arms_raise_a_false_alarm_about_one_time_in_twenty(kind):
    rng = np.random.default_rng(0)
    results = pd.DataFrame([ab_test(*ARMS[kind](rng)) for _ in range(800)])
    alarms = results["p_value"] < 0.05
    assert 0.027 < alarms.mean() < 0.073  # three standard errors
    assert alarms.equals((results["low"] > 0) | (results["high"] < 0))


def test_swapping_the_arms_mirrors_the_result():
    a, b = ARMS["unequal sizes and spreads"](np.random.default_rng(0))
    gap, low, high, p_value = ab_test(a, b)
    assert list(ab_test(b, a)) == pytest.approx([-gap, -high, -low, p_value])


def test_one_arm_may_have_no_spread():
    assert ab_test([1, 1, 1, 1], [0, 1, 0, 1]).gap == -0.5


def test_three_per_cent_against_three_point_three():
    assert users_per_arm(0.03, 0.033) == users_per_arm(0.033, 0.03) == pytest.approx(53_210, abs=2)


@pytest.mark.parametrize(
    ("baseline", "target", "alpha", "power"),
    [
        (0.03, 0.033, 0.05, 0.8),
        (0.5, 0.45, 0.01, 0.9),
        (0.1, 0.15, 0.1, 0.5),
        (0.2, 0.4, 0.05, 0.8),
    ],
)
def test_that_many_users_give_the_promised_power(baseline, target, alpha, power):
    def found(n):
        a, b = np.random.default_rng(0).binomial(n, [[baseline], [target]], (2, 20_000)) / n
        spread_a, spread_b = (np.sqrt(rate * (1 - rate) * n / (n - 1)) for rate in (a, b))
        test = stats.ttest_ind_from_stats(a, spread_a, n, b, spread_b, n, equal_var=False)
        return (test.pvalue < alpha).mean()

    n = users_per_arm(baseline, target, alpha=alpha, power=power)
    assert found(n) == pytest.approx(power, abs=0.015)
    assert found(int(0.8 * n)) < power - 0.05


def test_the_plan_holds_for_ab_test_itself():
    rng, n = np.random.default_rng(0), users_per_arm(0.2, 0.3)
    found = [ab_test(rng.random(n) < 0.2, rng.random(n) < 0.3).p_value < 0.05 for _ in range(500)]
    assert np.mean(found) == pytest.approx(0.8, abs=0.055)


def by_user(values, users):
    return pd.Series(values, index=pd.Index(users, name="user"))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ab_test([1], [0, 1]), "Arm a has only one user"),
        (lambda: ab_test([0, 1], []), "Arm b has no users"),
        (lambda: ab_test(0.3, 0.4), "a is a float"),
        (lambda: ab_test([0, 1], [1, None]), "b has 1 missing.*0 for one who did nothing"),
        (lambda: ab_test(["yes", "no"], [0, 1]), "not numbers"),
        (lambda: ab_test([0, 0, 0], [0, 0]), "no spread"),
        (lambda: ab_test([1, 1], [1, 1]), "Include the users who did nothing"),
        (lambda: ab_test(by_user([0, 1, 1], list("xxy")), [0, 1]), "several values for one user"),
        (lambda: users_per_arm(0.03, 0.03), "baseline and target are equal"),
        (lambda: users_per_arm(0.3, 0.1 + 0.2), "baseline and target are equal"),
        (lambda: users_per_arm(3, 3.3), "baseline is 3. Pass a share"),
        (lambda: users_per_arm(0.03, np.nan), "target is nan"),
        (lambda: users_per_arm(0.03, 0.04, alpha=0), "alpha is 0"),
        (lambda: users_per_arm(0.03, 0.04, power=80), "power is 80"),
        (lambda: users_per_arm(0.03, 0.04, alpha=0.95), "not above alpha"),
    ],
)
def test_bad_input_is_refused_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_users_in_both_arms_are_counted_in_a_warning():
    with pytest.warns(UserWarning, match=r"2 user\(s\) are in both arms"):
        ab_test(by_user([0, 1, 1], list("xyz")), by_user([0, 1, 0], list("wxy")))
    assert ab_test(pd.Series([0, 1]), pd.Series([1, 2])).gap == 1  # row numbers are not users
