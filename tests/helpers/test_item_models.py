"""Each model against its definition, written out naively."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import rec_helpers as rh
from rec_helpers import item_models


def invented(n_users, n_items):
    """A 0/1 matrix with no empty row or column, and a table of it in which some pairs repeat."""
    rng = np.random.default_rng(n_users)
    x = rng.random((n_users, n_items)) < 0.25
    x[0], x[:, 0] = True, True
    table = pd.DataFrame(np.argwhere(x), columns=["user", "item"]).assign(rating=3)
    return x.astype(int), pd.concat([table, table.head(9)]).sample(frac=1, random_state=0)


def all_scores(model, x, table):
    users, items = (np.arange(n)[::-1] for n in x.shape)
    return rh.fit(model, table).score(users, items)[::-1, ::-1]


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(item_models, "SIMILARITIES_AT_ONCE", 70)


@pytest.mark.parametrize("shape", [(8, 20), (25, 12)])
@pytest.mark.parametrize("n", [1, 3, 100])
def test_item_knn_adds_up_the_cosines_of_an_items_nearest(shape, n):
    x, table = invented(*shape)
    both, expected = (x.T @ x).tolist(), np.zeros(shape)
    for item in range(shape[1]):
        squared = {
            other: Fraction(both[item][other] ** 2, both[item][item] * both[other][other])
            for other in range(shape[1])
            if other != item
        }
        for other in sorted(squared, key=squared.get, reverse=True)[:n]:
            expected[:, item] += x[:, other] * float(squared[other]) ** 0.5
    np.testing.assert_allclose(all_scores(rh.ItemKNN(n), x, table), expected, atol=1e-12)


@pytest.mark.parametrize("shape", [(8, 20), (25, 12), (10, 10)])
@pytest.mark.parametrize("l2", [0.5, 300])
def test_ease_is_a_ridge_regression_of_each_item_on_the_others(shape, l2):
    x, table = invented(*shape)
    expected = np.zeros(shape)
    for item in range(shape[1]):
        others = np.delete(x, item, axis=1)
        gram = others.T @ others + l2 * np.eye(shape[1] - 1)
        expected[:, item] = others @ np.linalg.solve(gram, others.T @ x[:, item])
    np.testing.assert_allclose(all_scores(rh.EASE(l2), x, table), expected, atol=1e-10)


@pytest.mark.parametrize("few", ["user", "item"])
def test_ease_needs_room_for_its_smaller_side_only(few, monkeypatch):
    monkeypatch.delenv("MEM_LIMIT", raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e9))
    square = pd.DataFrame({"user": range(50_000), "item": range(50_000), "rating": 1})
    assert rh.fit(rh.EASE(), square.assign(**{few: square[few] % 5})).model.inverse.shape == (5, 5)
    with pytest.raises(ValueError, match="50,000 items.*20.0 GB.*Use ItemKNN"):
        rh.fit(rh.EASE(), square)


@pytest.mark.parametrize(
    ("model", "message"),
    [(rh.EASE(0), "l2 is 0"), (rh.EASE(np.nan), "above 0"), (rh.ItemKNN(0), "n_neighbors is 0")],
)
def test_impossible_settings_are_refused(model, message):
    with pytest.raises(ValueError, match=message):
        rh.fit(model, invented(4, 4)[1])
