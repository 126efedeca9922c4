import numpy as np
import pandas as pd
import pytest

import rec_helpers as rh

# Many of these invented users have no list on purpose.
pytestmark = pytest.mark.filterwarnings("ignore:.* users to score are not in lists")


def ranked(**lists):
    rows = [(user, item, at) for user in lists for at, item in enumerate(lists[user], 1)]
    return pd.DataFrame(rows, columns=["user", "item", "rank"])


def liked(**items):
    return ranked(**items).drop(columns="rank").assign(rating=5.0)


def random_case(seed):
    rng = np.random.default_rng(seed)

    def some(longest):
        return {f"u{n}": rng.permutation(30)[: rng.integers(longest)] for n in range(150)}

    lists, test = ranked(**some(25)), liked(**some(15))
    return lists, test.assign(rating=rng.integers(1, 6, len(test)))


FORMS = {
    "sorted": lambda lists: lists,
    "shuffled": lambda lists: lists.sample(frac=1, random_state=0),
    "worst first": lambda lists: lists[::-1],
    "rank by rank": lambda lists: lists.sort_values("rank"),
    "two blocks a user": lambda lists: pd.concat([lists.query("rank>2"), lists.query("rank<=2")]),
    "from zero, unsigned": lambda lists: lists.assign(rank=(lists["rank"] - 1).astype("uint8")),
    "gaps": lambda lists: lists.assign(rank=lists["rank"] ** 2 + 0.5),
    "nullable": lambda lists: lists.convert_dtypes(),
    "scores only": lambda lists: lists.assign(score=1 / lists["rank"]).drop(columns="rank"),
    "rank outranks score": lambda lists: lists.assign(score=lists["rank"]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("k", [1, 5, 40])
def test_agrees_with_trec_eval(form, k, trec_eval):
    lists, test = random_case(seed=k)
    run, truth = {}, {}
    for user, item, rank in lists[lists["rank"] <= k].itertuples(index=False):
        run.setdefault(user, {})[str(item)] = k - rank
    for user, item, _ in test[test["rating"] >= 4].itertuples(index=False):
        truth.setdefault(user, {})[str(item)] = 1
    cut = [f"{measure}_{k}" for measure in ("P", "recall", "ndcg_cut", "success", "map_cut")]
    measures = [*cut[:4], "recip_rank", *cut[4:]]
    trec = trec_eval(truth, set(measures)).evaluate(run)
    expected = pd.DataFrame(trec).T.reindex(sorted(truth), fill_value=0)[measures]

    scores = rh.score_lists(FORMS[form](lists), test, k=k)
    assert list(scores.columns) == ["precision", "recall", "ndcg", "hit_rate", "mrr", "map"]
    assert list(scores.index) == sorted(truth)
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9)


def test_a_cautious_list_is_judged_whole():
    test = pd.DataFrame({"user": "a", "item": range(5), "rating": [5, 2, 5, 1, 2]})
    scores = rh.score_lists(test.assign(score=[4.5, 3.9, 3.8, 3, 2]), test, k=5)
    assert scores.loc["a", ["precision", "recall"]].tolist() == [0.4, 1]


def test_the_ideal_list_holds_likes_from_beyond_the_cut():
    scores = rh.score_lists(ranked(a="xyz"), liked(a="xz"), k=2)
    assert scores.at["a", "ndcg"] == pytest.approx(0.6131, abs=1e-4)


def test_a_user_with_no_list_scores_zero_and_one_with_no_likes_is_left_out():
    test = pd.concat([liked(a="x", b="y"), liked(c="x").assign(rating=3.5)])
    with pytest.warns(UserWarning, match="1 of the 2 users to score are not in lists"):
        scores = rh.score_lists(ranked(a="x", c="x", d="y"), test, k=1)
    assert scores["recall"].to_dict() == {"a": 1, "b": 0}
    assert scores.index.name == "user"


def test_no_lists_at_all_score_zero():
    assert rh.score_lists(ranked(), liked(a="x")).to_numpy().tolist() == [[0] * 6]


def test_train_leaves_cold_users_out_but_keeps_cold_items_relevant():
    scores = rh.score_lists(ranked(a="y"), liked(a="yz", b="x"), train=liked(a="x", c="y"))
    assert scores["recall"].to_dict() == {"a": 0.5}


def test_an_item_may_recur_below_the_cut():
    assert rh.score_lists(ranked(a="xyx"), liked(a="x"), k=2).at["a", "precision"] == 0.5


@pytest.mark.parametrize("dtype", ["str", "string", "string[python]", object, "category"])
def test_a_missing_user_is_refused_and_a_missing_item_is_a_miss_in_its_place(dtype):
    lists = ranked(a="wxyz").astype({"user": dtype, "item": dtype})
    lists.loc[[0, 1], "item"] = None
    scores = rh.score_lists(lists, liked(a="xz"), k=4)
    assert scores.loc["a", ["precision", "mrr"]].tolist() == [0.25, 0.25]
    lists.loc[1, "user"] = None
    with pytest.raises(ValueError, match="missing .* user in 1 row.*index 1"):
        rh.score_lists(lists, liked(a="x"))


@pytest.mark.parametrize(
    ("lists", "options", "message"),
    [
        (ranked(a="xyx"), {}, "'x' is twice in the top 10 of user 'a'"),
        (ranked(a="x").drop(columns="rank"), {}, "no order"),
        (ranked(a="x").astype({"rank": str}), {}, "pd.to_numeric"),
        (ranked(a="x").assign(rank=np.nan), {}, "missing .* rank"),
        (ranked(a=[7]), {}, "item ids are numbers in lists but text in test"),
        (ranked(a="x").assign(user=1), {}, "user ids are numbers in lists but text in test"),
        ({"a": ["x"]}, {}, "lists is a dict"),
        (ranked(a="x"), {"k": 0}, "k is 0"),
        (ranked(a="x"), {"threshold": "4"}, "threshold is '4'"),
        (ranked(a="x"), {"train": liked(b="x")}, "cold"),
        (ranked(a="x"), {"train": liked(a="xy")}, "Leak: 1 "),
    ],
)
def test_what_cannot_be_scored_is_refused(lists, options, message):
    with pytest.raises(ValueError, match=message):
        rh.score_lists(lists, liked(a="x"), **options)


@pytest.mark.parametrize(
    ("column", "one_list"),
    [
        ("precision", rh.precision_at_k),
        ("recall", rh.recall_at_k),
        ("ndcg", rh.ndcg_at_k),
        ("hit_rate", rh.hit_rate_at_k),
        ("mrr", rh.reciprocal_rank_at_k),
        ("map", rh.average_precision_at_k),
    ],
)
def test_each_formula_of_the_table_agrees_with_its_single_list_function(column, one_list):
    lists, test = random_case(seed=0)
    for user, score in rh.score_lists(lists, test, k=5)[column].head(40).items():
        likes = set(test["item"][(test["user"] == user) & (test["rating"] >= 4)])
        assert score == pytest.approx(
            one_list(list(lists["item"][lists["user"] == user]), likes, 5)
        )
