import pytest
from bs4 import BeautifulSoup

import rec_helpers as rh

from ..invented import MARKUP, Fixed, table

GOOD, BAD = Fixed(x=5, y=2), Fixed(x=2, y=5)


def contest(models, n_users=40):
    """Four users in five like x, and the rest like y."""
    train = table(*((user, "seen", 1) for user in range(n_users)), (-1, "x", 5), (-1, "y", 5))
    test = table(*((user, "x" if user % 5 else "y", 5) for user in range(n_users)))
    return rh.compare(models, train, test, k=1)


def saved(result, folder, metric="ndcg", baseline="Old"):
    path = result.save(folder / "page.html", metric=metric, baseline=baseline)
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("metric", ["ndcg", "NDCG@1", "rmse"])
@pytest.mark.parametrize(
    ("models", "n_users", "decision"),
    [
        ({"Old": BAD, "New": GOOD}, 40, "Take New to a live test"),
        ({"Old": GOOD, "New": BAD}, 40, "Keep Old"),
        ({"New": GOOD, "Old": GOOD}, 40, "Keep Old for now"),
        ({"Old": BAD, "A": GOOD, "B": GOOD}, 40, "Old is beaten, but there is no single winner"),
        ({"Old": BAD, "New": GOOD}, 19, "No decision: too few users"),
    ],
)
def test_the_decision_comes_first_and_follows_the_evidence(
    models, n_users, decision, metric, tmp_path
):
    page = saved(contest(models, n_users), tmp_path, metric)
    assert page.body.find().name == "h1" and page.h1.text == decision


def test_it_shows_the_gap_the_protocol_and_the_limits(tmp_path):
    result = contest({"Old": BAD, "New": GOOD})
    page, (gap, low, high) = saved(result, tmp_path), result.against("Old").loc["NDCG@1", "New"]
    assert f"{gap:+.3f}, from {low:+.3f} to {high:+.3f}: clearly better" in page.text
    bar = page.svg.find_all("line")[-1]
    left, dot, right = (float(x[:-1]) - 50 for x in (bar["x1"], page.circle["cx"], bar["x2"]))
    assert (left / right, dot / right) == pytest.approx((low / high, gap / high), abs=0.01)
    for words in ("Top 1 of all training items", "means over 40 users", "cannot show"):
        assert words in page.text


@pytest.mark.parametrize(
    ("moment", "words"), [(2, "Each came after"), (1, "no earlier"), (None, "Nothing shows")]
)
def test_it_says_whether_the_test_came_after_training(moment, words, tmp_path):
    train, test = table(("a", "y", 1), ("b", "x", 5)).assign(timestamp=1), table(("a", "x", 5))
    test = test.assign(timestamp=moment) if moment else test
    assert words in saved(rh.compare({"Old": BAD, "New": GOOD}, train, test), tmp_path).text


def test_it_fetches_nothing_and_names_stay_text(tmp_path):
    script = '"><script src=x></script>'
    page = saved(contest({MARKUP: BAD, script: GOOD}), tmp_path, baseline=MARKUP)
    assert not page.select("script, link, [src], [href]") and "url(" not in page.style.text
    assert script in page.h1.text and [td.text for td in page.select("td")[::3]] == [script, MARKUP]


def test_it_replaces_an_earlier_page_but_nothing_else(tmp_path):
    saved(contest({"Old": BAD, "New": GOOD}), tmp_path)
    result = contest({"Old": GOOD, "New": BAD})
    assert saved(result, tmp_path).h1.text == "Keep Old"
    (tmp_path / "page.html").write_text("my notes")
    with pytest.raises(ValueError, match="not a saved comparison"):
        saved(result, tmp_path)
    assert (tmp_path / "page.html").read_text() == "my notes"


@pytest.mark.parametrize(
    ("folder", "options", "message"),
    [
        ("", {"baseline": "old"}, "baseline is 'old'. Pass one of"),
        ("", {"metric": "accuracy"}, "metric is 'accuracy'"),
        ("", {"metric": "rmse"}, "needs the RMSE of 'Old' and of a rival"),
        ("absent", {}, "a folder that exists"),
    ],
)
def test_a_page_that_cannot_be_made_names_the_remedy(folder, options, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        saved(contest({"Old": rh.MostPopular(), "New": GOOD}), tmp_path / folder, **options)
