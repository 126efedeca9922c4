"""Evaluate a model on a split: from a model, or its lists, to scores for each user."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers._core.audit import audit_lists
from rec_helpers._core.candidates import by_owner, choose_candidates
from rec_helpers._core.checks import check_count, check_seed, first_pair
from rec_helpers._core.interactions import Interactions
from rec_helpers._core.order import read_lists
from rec_helpers._core.split import CodedSplit
from rec_helpers.models import Fitted, check_model, train_copy
from rec_helpers.ranking import batches, top_lists
from rec_helpers.scoring import error_scores, ranking_scores


@dataclass(frozen=True)
class Options:
    """The rules that every competitor is held to. They are `compare`'s options."""

    k: int
    threshold: float
    candidates: str | int | pd.DataFrame
    seed: int
    cold: Any
    repeats: bool

    def __post_init__(self) -> None:
        check_count(self.k, "k")
        check_seed(self.seed)
        if self.cold is not None:
            check_model(self.cold)


@dataclass(frozen=True)
class Scores:
    """How one competitor did. All but the lists have a row per user."""

    lists: pd.DataFrame
    ranking: pd.DataFrame
    errors: pd.DataFrame | None  # None if it predicts no rating
    by_repeat: dict[str, pd.DataFrame]  # `ranking` for "repeat" and "new" items; empty without


class Evaluator:
    """One split under one protocol. All checking and coding is done here, once."""

    def __init__(self, train: pd.DataFrame, test: pd.DataFrame, protocol: Options) -> None:
        self.protocol = rules = protocol
        self.split = split = CodedSplit(
            train, test, rules.threshold, rules.repeats, score_cold=rules.cold is not None
        )
        self.candidates, self.ranked = choose_candidates(
            rules.candidates, split, rules.seed, rules.repeats
        )
        self.by_repeat = split.liked_by_repeat() if rules.repeats else {}
        self.warm = self._to_rank(split.rated.users)
        self.cold_lists = [] if rules.cold is None else self._fallback(self.fit(rules.cold))

    def evaluate(self, model: Any, name: Any) -> Scores:
        """Score an unfitted model, or a table of lists."""
        if isinstance(model, pd.DataFrame):
            return self.score(self._given_lists(model, f"the lists of {name!r}"), None)
        fitted = self.fit(model)
        return self.score(self.lists(fitted), self.errors(fitted))

    def fit(self, model: Any) -> Fitted:
        return train_copy(model, self.split.train, self.split.rated)

    def lists(self, fitted: Fitted) -> pd.DataFrame:
        return pd.concat(self._rank(fitted, *self.warm) + self.cold_lists, ignore_index=True)

    def errors(self, fitted: Fitted) -> pd.DataFrame | None:
        if not (fitted.predicts and self.split.ratings_vary):
            return None
        return error_scores(self.split.test, fitted.predict(self.split.test))

    def score(self, lists: pd.DataFrame, errors: pd.DataFrame | None) -> Scores:
        k = self.protocol.k
        apart = {kind: ranking_scores(lists, liked, k) for kind, liked in self.by_repeat.items()}
        return Scores(lists, ranking_scores(lists, self.split.liked, k), errors, apart)

    def _to_rank(self, users: pd.Index) -> tuple[np.ndarray, pd.DataFrame | None]:
        """Return the positions of those of `users` who get a list, and their candidates."""
        rows = np.flatnonzero(users.isin(self.split.liked.users))
        if self.candidates is None:
            return rows, None
        pairs = by_owner(self.candidates, users)
        return np.intersect1d(rows, pairs.index), pairs

    def _rank(
        self, fitted: Fitted, rows: np.ndarray, pairs: pd.DataFrame | None
    ) -> list[pd.DataFrame]:
        rules = self.protocol
        if len(rows) == 0:
            return []
        return [top_lists(fitted, rows, pairs, rules.k, rules.seed, rules.repeats)]

    def _fallback(self, fitted: Fitted) -> list[pd.DataFrame]:
        """Rank for the cold users, with the scores that `fitted` gives everyone."""
        rated, scored = self.split.rated, self.split.liked.users
        newcomers = scored[~scored.isin(rated.users)]
        stand_in = Fitted(Fallback(fitted), rated.without_history(newcomers), fitted.scale)
        return self._rank(stand_in, *self._to_rank(newcomers))

    def _given_lists(self, lists: pd.DataFrame, name: str) -> pd.DataFrame:
        """Cut another library's lists at K, and keep those of the warm users to score."""
        split, rules = self.split, self.protocol
        top, due = read_lists(lists, rules.k, rules.seed), split.rated.users[self.warm[0]]
        audit_lists(top, split.test, due, split.rated, rules.repeats, name)
        top = top[top["user"].isin(due)]
        top = top.assign(user=np.asarray(top["user"]), item=np.asarray(top["item"]))
        if (
            self.candidates is not None
            and (out := ~Interactions(self.candidates).find(top)[0]).any()
        ):
            raise ValueError(
                f"{out.sum():,} place(s) in {name} hold an item that is not one of the candidates, "
                f"such as {first_pair(top[out])}. Rank the same candidates there, or pass "
                "candidates='all'."
            )
        return pd.concat([top, *(cold[top.columns] for cold in self.cold_lists)], ignore_index=True)


class Fallback:
    """The one row of scores of a model that ignores who the user is, for any user at all."""

    def __init__(self, fitted: Fitted) -> None:
        users, items = fitted.rated.users, fitted.rated.items
        self.scores = pd.Series(fitted.score(users[:1], items)[0], items)
        for batch in batches(fitted, np.arange(len(users))):
            if not np.allclose(fitted.score(users[batch], items), self.scores, rtol=1e-9, atol=0):
                raise ValueError(
                    f"cold is a {fitted.name}, whose scores differ from user to user, and nothing "
                    "is known of a newcomer. Pass a model that ignores who the user is, such as "
                    "cold=MostPopular()."
                )

    def score(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return np.tile(self.scores.reindex(items), (len(users), 1))


def pooled(splits: Sequence[Scores]) -> Scores:
    """Give each user one row: their mean score over the splits that test them.

    Errors are added up instead, so that every rating goes on weighing the same.
    """

    def by_user(tables: list[pd.DataFrame]) -> Any:
        return pd.concat([table for table in tables if len(table)] or tables).groupby(level=0)

    errors = [scores.errors for scores in splits if scores.errors is not None]
    return Scores(
        pd.concat([each.lists.assign(split=n) for n, each in enumerate(splits)], ignore_index=True),
        by_user([scores.ranking for scores in splits]).mean(),
        by_user(errors).sum() if errors else None,
        {
            kind: by_user([scores.by_repeat[kind] for scores in splits]).mean()
            for kind in splits[0].by_repeat
        },
    )
