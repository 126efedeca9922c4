"""Lists and models from elsewhere get the right score, an error or a counted warning."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rec_helpers as rh

ONE_LIST = [rh.precision_at_k, rh.recall_at_k, rh.ndcg_at_k, rh.average_precision_at_k]


@pytest.mark.parametrize("metric", ONE_LIST)
@pytest.mark.parametrize(
    ("recommended", "relevant", "message"),
    [
        ([(12, 4.9), (11, 4.2)], {12, 11}, "ids alone"),
        ([12, 11], [(12, 5), (11, 4)], "ids alone"),
        (np.array([[12, 11]]), {12}, "holds a ndarray.*ids alone"),
        ([[12, 11]], {12}, "holds a list"),
        ([12, 11], [[12]], "relevant holds a list"),
        ((np.array([12, 11]), np.array([4.9, 4.2])), {12}, "ids alone"),
        ([4.9, 4.2], {12}, "not their scores"),
        ([10, 20], pd.Series({10: 5, 20: 3}), "to_dict"),
        ([10, 20], pd.Series([5, 3], pd.Index([10, 20], name="film"), name="stars"), "to_dict"),
        (pd.Series({10: 5, 20: 3}), {10}, ".index if it holds scores"),
        ([2, 4], np.array([0, 0, 1, 0, 1]), "looks like a label.*flatnonzero"),
        ([2, 4], [0, 3, 0, 1], "looks like a label"),
        ([1, 0], np.array([False, True]), "looks like a label"),
        (np.float32([2**24 + 1]), {2**24}, "float32 .* rounds"),
        ([2**53], np.float64([2**53 + 1]), "float64 .* rounds"),
        ([12, 12], {12}, "Put None in its later place"),
    ],
)
def test_scores_and_nested_lists_are_not_ids(metric, recommended, relevant, message):
    with pytest.raises(ValueError, match=message):
        metric(recommended, relevant, 2)


def test_a_column_of_ids_is_not_taken_for_gains():
    rows = pd.DataFrame({"film": [7, 10, 20], "stars": [1, 5, 5]})
    assert rh.precision_at_k([10, 1], rows["film"][rows["stars"] > 3], 2) == 0.5


@pytest.mark.parametrize("nothing", [None, np.nan, pd.NA])
def test_an_empty_slot_keeps_its_place(nothing):
    assert rh.reciprocal_rank_at_k([nothing, nothing, "x"], {"x"}, 3) == pytest.approx(1 / 3)


def test_ids_may_be_tuples_on_both_sides():
    assert rh.precision_at_k([("A", 1), ("A", 2)], {("A", 2)}, 2) == 0.5


TRAIN = pd.DataFrame({"user": [101, 102], "item": [10, 11], "rating": 5})
TEST = TRAIN.assign(item=[11, 10])


@pytest.mark.parametrize(
    ("items", "message"),
    [([[11], [10]], "explode"), ([(11, 0.5), (10, 0.4)], "ids alone"), ([0.5, 0.4], "scores")],
)
def test_a_table_needs_one_id_in_each_cell(items, message):
    with pytest.raises(ValueError, match=message):
        rh.score_lists(TEST.assign(item=items, rank=1), TEST)


@pytest.mark.parametrize("train", [None, TRAIN])
@pytest.mark.parametrize("column", ["user", "item"])
def test_positions_in_place_of_ids_are_counted(train, column):
    with pytest.warns(UserWarning) as caught:
        rh.score_lists(TEST.assign(rank=1, **{column: [0, 1]}), TEST, train=train)
    assert f"2 of the 2 {column} ids in lists are not in" in str(caught[0].message)
    assert caught[0].filename == __file__


def test_the_advice_for_an_item_listed_twice_does_not_close_up_the_ranks():
    lists = pd.DataFrame({"user": 101, "item": [99, 99, 11], "rank": [1, 2, 3]})
    with pytest.raises(ValueError, match="twice") as error:
        rh.score_lists(lists, TEST.head(1))
    exec(str(error.value).split("first: ")[1].rstrip("."), {"lists": lists})
    assert rh.score_lists(lists, TEST.head(1))["mrr"].item() == pytest.approx(1 / 3)
    with pytest.warns(UserWarning, match="item ids"):
        kept = rh.compare({"M": lists}, TRAIN, TEST.head(1)).lists["M"]
    assert rh.score_lists(kept, TEST.head(1))["mrr"].item() == pytest.approx(1 / 3)


def test_ids_that_their_type_has_rounded_are_refused():
    test = TEST.assign(item=[2**24, 2**24 + 1])
    with pytest.raises(ValueError, match="item ids in lists are float32"):
        rh.score_lists(test.assign(rank=1).astype({"item": "float32"}), test)
    with pytest.raises(ValueError, match="item ids in train are float32"):
        rh.fit(rh.MostPopular(), test.astype({"item": "float32"}))


def test_exposure_counts_the_items_that_it_ignores():
    with pytest.warns(UserWarning, match="1 of the 2 item ids in lists are not in train"):
        assert rh.coverage(TEST.assign(rank=1, item=[0, 10]), TRAIN) == 0.5


def test_seen_items_count_as_misses_and_are_counted():
    lists = pd.concat([TRAIN.assign(rank=1), TEST.assign(rank=2)])
    with pytest.warns(
        UserWarning, match="2 of the 4 places in lists hold an item that the user has"
    ):
        assert rh.score_lists(lists, TEST, train=TRAIN)["mrr"].tolist() == [0.5, 0.5]


class TestImplicit:
    """The real library, on ids that count from 1, so that nearly every position is an id too."""

    @pytest.fixture(scope="class")
    @classmethod
    def made(cls):
        als = pytest.importorskip("implicit.cpu.als")
        rng = np.random.default_rng(0)
        same_taste = np.equal.outer(np.arange(120) % 4, np.arange(80) % 4)
        pairs = 1 + np.argwhere(rng.random(same_taste.shape) < np.where(same_taste, 0.7, 0.02))
        train, test = rh.random_split(pd.DataFrame(pairs, None, ["user", "item"]).assign(rating=5))
        matrix = sparse.csr_matrix((np.ones(len(train)), (train["user"] - 1, train["item"] - 1)))
        model = als.AlternatingLeastSquares(factors=4, random_state=0, num_threads=1)
        model.fit(matrix, show_progress=False)
        columns, scores = model.recommend(np.arange(120), matrix, N=10)
        raw = pd.DataFrame(
            {"user": np.arange(120).repeat(10), "item": columns.ravel(), "score": scores.ravel()}
        )
        return train, test, model, matrix, raw

    @pytest.mark.filterwarnings("error::UserWarning")
    def test_lists_mapped_back_score_as_implicit_scores_them(self, made):
        from implicit.evaluation import ndcg_at_k

        train, test, model, matrix, raw = made
        lists = raw.assign(user=raw["user"] + 1, item=raw["item"] + 1)
        truth = sparse.csr_matrix((np.ones(len(test)), (test["user"] - 1, test["item"] - 1)))
        theirs = ndcg_at_k(model, matrix, truth, K=10, show_progress=False)
        result = rh.compare({"ALS": lists, "Popular": rh.MostPopular()}, train, test)
        assert result.table.at["NDCG@10", "ALS"] == pytest.approx(theirs)
        assert result.winners["NDCG@10"] == "ALS"

    @pytest.mark.parametrize("mapped", [[], ["user"], ["item"]])
    def test_positions_are_caught(self, made, mapped):
        train, test, *_, raw = made
        lists = raw.assign(**{column: raw[column] + 1 for column in mapped})
        with pytest.warns(UserWarning, match=r"\d+ of the .*position"):
            rh.compare({"ALS": lists}, train, test)

    def test_its_raw_output_is_refused(self, made):
        _, test, model, matrix, _ = made
        with pytest.raises(ValueError, match="ids alone"):
            rh.precision_at_k(model.recommend(0, matrix[0]), {1}, 10)
        with pytest.raises(ValueError, match="lists is a tuple"):
            rh.score_lists(model.recommend(np.arange(120), matrix), test)


PAIRS = pd.DataFrame({"user": [1, 0, 2, 0], "item": [2, 3, 0, 1]}, index=[3, 0, 2, 1])


def truth(pairs):
    return 1 + pairs["item"] + pairs["user"] / 10


def predictions(answer):
    class Model(rh.MostPopular):
        predict = staticmethod(answer)

    return rh.predict(rh.fit(Model(), PAIRS.assign(rating=[1, 2, 3, 5])), PAIRS)


@pytest.mark.parametrize(
    "answer",
    [
        truth,
        lambda pairs: truth(pairs.sort_values("item")),
        lambda pairs: pd.Series(truth(pairs).to_numpy()),
        lambda pairs: truth(pairs).set_axis(pairs["item"]),
        lambda pairs: truth(pairs).set_axis(pairs["item"].to_numpy()),
        lambda pairs: truth(pairs).set_axis(list("wxyz")),
        lambda pairs: pd.concat({user: truth(own) for user, own in pairs.groupby("user")}),
        lambda pairs: truth(pairs).groupby([pairs["item"].rename("film"), pairs["user"]]).mean(),
        lambda pairs: truth(pairs).set_axis(pairs.set_index(list(pairs), append=True).index)[::-1],
        lambda pairs: (
            pairs.set_index("user", inplace=True) or truth(pairs.reset_index()).to_numpy()
        ),
        lambda pairs: truth(pairs).groupby([pairs["user"], pairs["item"]]).mean(),
        lambda pairs: truth(pairs).groupby([pairs["item"], pairs["user"]]).mean(),
    ],
)
def test_labelled_predictions_are_read_by_label(answer):
    np.testing.assert_allclose(predictions(answer), truth(PAIRS))


@pytest.mark.parametrize("ignore_index", [False, True])
def test_sorting_the_pairs_in_place_is_refused(ignore_index):
    def answer(pairs):
        pairs.sort_values("item", inplace=True, ignore_index=ignore_index)
        return truth(pairs).to_numpy()

    with pytest.raises(ValueError, match="Model.predict changed the order"):
        predictions(answer)


def test_predictions_sorted_by_one_id_are_refused():
    with pytest.raises(ValueError, match="labelled by id, in another order"):
        predictions(lambda pairs: truth(pairs).set_axis(pairs["item"]).sort_index())


def test_a_model_may_score_given_pairs_itself():
    class Model(rh.MostPopular):
        score_pairs = staticmethod(truth)

    candidates = pd.DataFrame({"user": 101, "item": [11, 99]})
    assert rh.recommend(rh.fit(Model(), TRAIN), candidates=candidates)["item"].tolist() == [99, 11]
