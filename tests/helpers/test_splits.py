import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from surprise import Dataset, Reader
from surprise.model_selection import train_test_split

import rec_helpers as rh

quick = settings(max_examples=40, derandomize=True, database=None, deadline=None)
SPLITS = [rh.random_split, rh.leave_one_out, rh.time_split]


def table(*rows):
    """Rows are user, item, rating, and days since the start of 2020."""
    ratings = pd.DataFrame(rows, columns=["user", "item", "rating", "timestamp"])
    days = pd.to_datetime(ratings["timestamp"], unit="D", origin="2020-01-01")
    return ratings.assign(timestamp=days)


def pairs(ratings):
    return set(zip(ratings["user"], ratings["item"], strict=True))


SMALL = table(("a", "x", 5, 1), ("a", "y", 1, 2), ("a", "z", 4, 3), ("b", "x", 5, 1))
LOG = table(("a", "x", 5, 1), ("a", "y", 5, 2), ("b", "x", 5, 2), ("a", "x", 5, 3))
# User 9 can be tested under every option, so that each generated table has a split.
TESTABLE = [(9, item, 5, item) for item in range(4)]
tables = st.dictionaries(
    st.tuples(st.integers(0, 4), st.integers(0, 7)),
    st.tuples(st.integers(1, 5), st.integers(0, 4)),
    min_size=8,
).map(lambda cells: table(*(pair + rest for pair, rest in cells.items()), *TESTABLE))


@pytest.mark.parametrize(("test_size", "seed"), [(0.25, 42), (0.1, 0), (1 / 3, 7), (17, 1)])
def test_random_split_is_surprises(ratings, test_size, seed):
    ratings = ratings[["user", "item", "rating"]].head(2_001)
    data = Dataset.load_from_df(ratings, Reader())
    trainset, testset = train_test_split(data, test_size=test_size, random_state=seed)
    train, test = rh.random_split(ratings, test_size=test_size, seed=seed)
    assert list(test.itertuples(index=False, name=None)) == testset
    ours = Dataset.load_from_df(train, Reader()).build_full_trainset()
    assert (ours.ur, ours.ir) == (trainset.ur, trainset.ir)


@quick
@given(tables, st.floats(0.05, 0.9), st.integers(0, 100))
def test_random_split_loses_and_repeats_nothing(ratings, test_size, seed):
    train, test = rh.random_split(ratings, test_size=test_size, seed=seed)
    pd.testing.assert_frame_equal(pd.concat([train, test]).sort_index(), ratings)
    assert 0 <= len(test) - test_size * len(ratings) < 1


def test_leave_one_out_by_hand():
    train, test = rh.leave_one_out(SMALL)
    assert pairs(test) == {("a", "z")}
    assert pairs(train) == {("a", "x"), ("a", "y"), ("b", "x")}


def test_what_came_after_the_last_like_is_on_neither_side():
    train, test = rh.leave_one_out(table(("a", "x", 2, 1), ("a", "y", 5, 2), ("a", "z", 1, 3)))
    assert (pairs(train), pairs(test)) == ({("a", "x")}, {("a", "y")})


@quick
@given(tables, st.integers(1, 3), st.sampled_from(["last", "random"]), st.integers(0, 100))
def test_leave_one_out_keeps_its_promises(ratings, n, which, seed):
    assume((ratings.groupby("user")["timestamp"].nunique() == 1).mean() <= 0.5)  # not a survey
    train, test = rh.leave_one_out(ratings, n=n, which=which, seed=seed)
    assert not pairs(train) & pairs(test)
    assert (test["rating"] >= 4).all()
    for user, own in ratings.groupby("user"):
        kept, hidden = train[train["user"] == user], test[test["user"] == user]
        likes = own[own["rating"] >= 4]
        if hidden.empty:
            assert len(kept) == len(own)
            if which == "random":
                assert len(likes) < n or len(own) == n
            else:
                assert len(likes) < n or likes["timestamp"].nlargest(n).min() == own.timestamp.min()
            continue
        assert len(hidden) == n and len(kept) > 0
        if which == "random":
            assert len(kept) == len(own) - n
        else:
            first_hidden = hidden["timestamp"].min()
            assert pairs(kept) == pairs(own[own["timestamp"] < first_hidden])
            assert pairs(likes[likes["timestamp"] > first_hidden]) <= pairs(hidden)
    _, from_reversed = rh.leave_one_out(ratings[::-1], n=n, which=which, seed=seed)
    assert pairs(from_reversed) == pairs(test)


@pytest.mark.parametrize("which", ["last", "random"])
def test_the_seed_decides_between_equal_timestamps(which):
    basket = [(user, item, 5, 1) for user in range(400) for item in range(4)]
    ratings = table(*basket, *((user, 9, 1, 0) for user in range(400)))
    first, second = (rh.leave_one_out(ratings, which=which, seed=seed)[1] for seed in (1, 2))
    assert pairs(first) != pairs(second)
    assert np.bincount(first["item"]) == pytest.approx([100] * 4, abs=35)  # four deviations


def test_the_rest_of_the_basket_is_on_neither_side():
    train, test = rh.leave_one_out(table(("a", "x", 5, 1), ("a", "y", 5, 2), ("a", "z", 5, 2)))
    assert pairs(train) == {("a", "x")}
    assert len(test) == 1 and pairs(test) < {("a", "y"), ("a", "z")}


def test_someone_with_one_moment_is_not_tested():
    train, test = rh.leave_one_out(pd.concat([SMALL, table(("b", "y", 5, 1))]))
    assert set(test["user"]) == {"a"} and (train["user"] == "b").sum() == 2


@pytest.mark.filterwarnings("error")
def test_a_long_tail_of_single_rows_is_no_survey():
    basket = [("b", item, 5, 4) for item in "xyz"]
    ratings = table(*((u, "x", 5, 1) for u in "pqra"), ("a", "y", 5, 2), *basket)
    assert pairs(rh.leave_one_out(ratings)[1]) == {("a", "y")}


def test_a_survey_loses_no_row():
    survey = table(*((u, item, 5 if item < 2 else 1, 0) for u in range(9) for item in range(9)))
    with pytest.warns(UserWarning, match="one moment"):
        assert [len(part) for part in rh.leave_one_out(survey)] == [72, 9]


@pytest.mark.parametrize("days", [[0] * 270 + [*range(1, 101)], [*range(100)] + [100] * 270])
def test_a_busy_moment_moves_the_cuts_of_time_windows(days):
    splits = rh.time_windows(table(*((row, "x", 5, day) for row, day in enumerate(days))))
    assert len(splits) == 5 and len(splits[-1][0]) + len(splits[-1][1]) == 370
    assert all(train["timestamp"].max() < test["timestamp"].min() for train, test in splits)


def test_a_survey_gets_a_random_like_and_a_warning_while_histories_stay_strict():
    survey = [(user, item, 5, 0) for user in "bc" for item in "xyz"]
    ratings = table(*survey, ("a", "x", 5, 1), ("a", "y", 5, 2), ("a", "z", 5, 2))
    with pytest.warns(UserWarning, match='2 of 3 users rated all at one moment.*which="random"'):
        train, test = rh.leave_one_out(ratings)
    assert sorted(test["user"]) == list("abc") and sorted(train["user"]) == list("abbcc")


@pytest.mark.parametrize("split", [rh.leave_one_out, rh.time_split])
def test_a_log_with_repeats_splits_by_time(split):
    train, test = split(LOG)
    assert (len(train), pairs(test)) == (3, {("a", "x")})


@quick
@given(tables, st.integers(2, 6), st.integers(0, 100))
def test_k_fold_tests_each_row_once(ratings, n, seed):
    splits = rh.k_fold(ratings, n=n, seed=seed)
    assert len(splits) == n and np.ptp([len(test) for _, test in splits]) <= 1
    for parts in [*splits, [test for _, test in splits]]:
        pd.testing.assert_frame_equal(pd.concat(parts).sort_index(), ratings)


@pytest.mark.parametrize("per_day", [1, 7])
def test_time_windows_replay_the_later_rows_in_equal_periods(per_day):
    rows = table(*((row % 9, row % 50, 5, row // per_day) for row in range(1_000)))
    ratings = rows.sample(frac=1, random_state=0)
    splits = rh.time_windows(ratings, n=4, start=0.6)
    assert [len(test) for _, test in splits] == pytest.approx([100] * 4, abs=per_day - 1)
    assert len(splits[0][0]) == pytest.approx(600, abs=per_day - 1)
    for train, test in splits:
        first, last = test["timestamp"].agg(["min", "max"])
        pd.testing.assert_frame_equal(train, ratings[ratings["timestamp"] < first])
        pd.testing.assert_frame_equal(test, ratings[ratings["timestamp"].between(first, last)])
    assert len(splits[0][0]) + sum(len(test) for _, test in splits) == len(ratings)


@quick
@given(tables, st.floats(0.05, 0.9))
def test_time_split_keeps_its_promises(ratings, test_size):
    train, test = rh.time_split(ratings, test_size=test_size)
    pd.testing.assert_frame_equal(pd.concat([train, test]).sort_index(), ratings)
    assert train["timestamp"].max() < test["timestamp"].min()
    assert (test["timestamp"] > test["timestamp"].min()).sum() < test_size * len(ratings)
    assert len(test) >= test_size * len(ratings) or train["timestamp"].nunique() == 1


def test_time_split_moves_past_a_first_moment_that_holds_most_rows():
    imported = table(*(("a", item, 4, 0) for item in range(9)), ("a", 9, 4, 1))
    assert pairs(rh.time_split(imported)[1]) == {("a", 9)}


@pytest.mark.parametrize(
    ("times", "cutoff"),
    [
        (SMALL["timestamp"], "2020-01-03"),
        (SMALL["timestamp"].dt.tz_localize("Asia/Tokyo"), "2020-01-03"),
        (SMALL["timestamp"].dt.tz_localize("UTC"), "2020-01-03 09:00+09:00"),
        ([10, 20, 30, 10], 20),
    ],
)
def test_rows_at_the_cutoff_are_tested(times, cutoff):
    _, test = rh.time_split(SMALL.assign(timestamp=times), cutoff=cutoff)
    assert pairs(test) == {("a", "y"), ("a", "z")}


@pytest.mark.parametrize("split", SPLITS)
def test_rows_keep_their_labels_and_columns(split):
    labelled = SMALL.assign(luck=list("pqrs")).set_axis([7, 7, 3, 7])
    for part, plain in zip(split(labelled), split(SMALL), strict=True):
        pd.testing.assert_frame_equal(part, labelled.iloc[plain.index])


@pytest.mark.parametrize(
    ("split", "instead"), [(rh.time_split, "random_split"), (rh.leave_one_out, 'which="random"')]
)
def test_no_timestamps_names_the_column_and_the_alternative(split, instead):
    with pytest.raises(ValueError, match=f"no timestamp column.*{instead}"):
        split(SMALL.drop(columns="timestamp"))


@pytest.mark.parametrize(
    ("split", "ratings", "options", "message"),
    [
        *((rh.random_split, SMALL, {"test_size": s}, "test_size") for s in (0, 1.0, 4, -1, "25%")),
        (rh.random_split, SMALL, {"seed": None}, "seed is None"),
        (rh.leave_one_out, SMALL, {"seed": -1}, "seed is -1"),
        (rh.leave_one_out, SMALL, {"which": "first"}, "'last' or 'random'"),
        (rh.leave_one_out, SMALL, {"n": 3}, "No user has 3"),
        (rh.leave_one_out, SMALL.assign(rating=2), {}, "threshold=2"),
        (rh.time_split, SMALL, {"cutoff": "2021"}, "leaves test empty"),
        (rh.time_split, SMALL, {"cutoff": "2019"}, "leaves train empty"),
        (rh.time_split, SMALL, {"cutoff": 1_550_000_000}, "is a number.*unit='s'"),
        (rh.k_fold, SMALL, {"n": 1}, "from 2 folds"),
        (rh.k_fold, SMALL, {"n": 5}, "one per rating, which is 4"),
        (rh.time_windows, SMALL, {"n": 3}, "3 distinct moment.*Lower n"),
        (rh.time_windows, SMALL.assign(timestamp=5), {"n": 1}, "1 distinct moment"),
        (rh.time_windows, SMALL, {"start": 1}, "share between 0 and 1"),
        (rh.random_split, LOG, {}, r"repeats 1 .* \('a', 'x'\).*leak"),
        (rh.k_fold, LOG, {}, "leak"),
        (rh.leave_one_out, LOG, {"which": "random"}, "leak"),
        (rh.time_split, SMALL, {"cutoff": "soon"}, "cannot be compared"),
        (rh.time_split, SMALL.assign(timestamp=5), {}, "random_split"),
        (rh.time_split, SMALL.astype({"timestamp": str}), {}, "pd.to_datetime"),
        (rh.time_split, SMALL.assign(timestamp=[1, 2, None, 3]), {}, "missing .* timestamp"),
    ],
)
def test_impossible_splits_are_refused(split, ratings, options, message):
    with pytest.raises(ValueError, match=message):
        split(ratings, **options)


def test_on_real_ratings_hundreds_of_users_lose_the_rest_of_a_basket(ml_100k):
    ratings = rh.load_ratings(ml_100k)
    train, test = rh.leave_one_out(ratings)
    assert train.merge(test, on=["user", "timestamp"]).empty
    moments = ratings.merge(test[["user", "timestamp"]])["user"].value_counts()
    assert (moments > 1).sum() > 400


def test_hiding_two_likes_of_a_log_with_repeats_hides_two_different_items():
    log = pd.DataFrame({"user": "a", "item": list("xyzz"), "rating": 1, "timestamp": range(4)})
    train, test = rh.leave_one_out(log, n=2)
    assert (train["item"].tolist(), test["item"].tolist()) == (["x"], ["y", "z"])
