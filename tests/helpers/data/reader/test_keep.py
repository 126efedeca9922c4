"""Other columns that are kept."""

import pandas as pd
import pytest


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("3", "-12", [3, -12]),
        ("2,50", "10", [2.5, 10.0]),
        ("$2.50", "-$1", [2.5, -1.0]),
        ("2,50 €", "", [2.5, "missing"]),
        ("4", "NA", [4.0, "missing"]),
        ("007", "12", ["007", "12"]),
        ("Dairy", "", ["Dairy", "missing"]),
    ],
)
def test_numbers_are_numbers_and_codes_are_text(read, first, second, expected):
    text = f"user;Paid;item;rating\na;{first};x;4\nb;9;x;\nc;{second};x;5\n"
    table, _ = read(text, keep=["paid"])
    assert list(table) == ["user", "item", "rating", "paid"]
    assert ["missing" if pd.isna(paid) else paid for paid in table.paid] == expected


def test_doubtful_numbers_are_not_guessed(read):
    with pytest.raises(ValueError, match="line 2, column 'paid'.*thousands"):
        read("user;item;paid\na;x;1,234\nb;x;5\n", implicit=True, keep="paid")
    table, said = read("user;item;paid\na;x;1\nb;x;5\nc;x;free\n", implicit=True, keep=[2])
    assert table.paid.tolist() == ["1", "5", "free"]
    assert "'free' at line 4" in said


def test_a_propensity_is_kept_unasked(read):
    text = "user,item,rating,Propensity\na,x,4,0.25\nb,x,5,0.5\n"
    for hints in ({}, {"implicit": True, "rating": "rating"}):
        table, said = read(text, **hints)
        assert (table.propensity.tolist(), said) == ([0.25, 0.5], "")
    assert read(table)[0].equals(table)


def test_no_revenue_is_lost_with_a_rare_repeat(read):
    log = pd.DataFrame({"user": "a", "item": [*range(99), 0], "revenue": 2.5})
    assert read(log, implicit=True, keep=["revenue"])[0].revenue.sum() == 250
    table, said = read(log, implicit=True, keep=["revenue"], repeats=False)
    assert table.revenue.sum() == 247.5
    assert "first event with that row's 'revenue'" in said


def test_in_a_survey_a_kept_column_describes_the_person(read):
    table, said = read("Name,Age,X,Y\nAnn,19,4,2\nBo,23,,5\n", layout="wide", keep=["Age"])
    expected = [["Ann", "X", 4, 19], ["Ann", "Y", 2, 19], ["Bo", "Y", 5, 23]]
    assert (table.to_numpy().tolist(), said) == (expected, "")
