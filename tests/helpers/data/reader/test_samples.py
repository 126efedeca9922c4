"""Invented files in the forms of well-known data sets and survey tools."""

import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_with_hints(read, name):
    expected = EXPECTED[name]
    table, _ = read(SAMPLES / name, **expected["hints"])
    assert len(table) == expected["ratings"]
    assert table.user.nunique() == expected["users"]
    assert table.item.nunique() == expected["items"]
    assert table.rating.sum() == expected["rating_sum"]
    assert expected["includes_pair"] in table[["user", "item"]].astype(str).to_numpy().tolist()


@pytest.mark.parametrize("name", ["ml_ratings.csv", "goodbooks.csv"])
def test_a_clean_file_gives_no_warning(read, name):
    assert read(SAMPLES / name)[1] == ""


@pytest.mark.parametrize(
    "name, words",
    [
        ("amazon_item_first.csv", ["no header", "user=0 ('0990000117')", "rating=2 ('4.0')"]),
        ("bx_ratings.csv", ["4 of 10 ratings are 0", "unrated=0"]),
        ("anime_rating.csv", ["4 of 10 ratings are -1", "marker", "unrated=-1"]),
    ],
)
def test_warning_without_hints(read, name, words):
    _, said = read(SAMPLES / name)
    assert [word for word in words if word not in said] == []


@pytest.mark.parametrize(
    "name, message",
    [
        ("amazon_2023.jsonl", "'asin', 'parent_asin'.*item="),
        ("user_artists.dat", "'weight' holds counts, not ratings.*implicit=True"),
        ("retailrocket_events.csv", "no rating column.*implicit=True"),
        ("class_wide.csv", 'one column per item.*layout="wide"'),
        ("forms_survey.csv", 'one column per item.*layout="wide"'),
    ],
)
def test_question_without_hints(read, name, message):
    with pytest.raises(ValueError, match=message):
        read(SAMPLES / name)
