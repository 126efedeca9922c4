"""Several models on one split or many: a table, its uncertainty, and the winners."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rec_helpers._core.checks import check_id_types, warn
from rec_helpers._core.progress import Progress
from rec_helpers.display import caption, page, report
from rec_helpers.evaluator import Evaluator, Options, Scores, pooled
from rec_helpers.judging import FEWEST_USERS, TOO_CLOSE, Contest, judge, plain_table
from rec_helpers.models import check_model
from rec_helpers.scoring import METRICS, find_metric
from rec_helpers.splits import Split

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ERROR_METRICS = tuple(metric.name for metric in METRICS if not metric.ranks)


@dataclass(frozen=True)
class _Evidence:
    """What a comparison keeps, so as to answer further questions."""

    scores: dict[Any, Scores]
    contests: dict[str, Contest]
    protocol: Options
    rules: list[str]  # the protocol and the head count, in sentences


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` or `cross_validate` found. A notebook shows it as a table with a caption."""

    table: pd.DataFrame  # a row per metric, a column per model
    intervals: pd.DataFrame  # `low` and `high` for each (metric, model)
    gaps: pd.DataFrame  # per metric: `leader`, `runner_up`, `gap`, and its paired `low`, `high`
    winners: dict[str, str]
    lists: dict[str, pd.DataFrame]
    per_user: dict[str, pd.DataFrame]
    caption: str
    unbeaten: dict[str, list[str]] = field(default_factory=dict)  # by each metric's leader
    per_split: pd.DataFrame | None = None  # a row per (split, metric), from `cross_validate`
    by_repeat: pd.DataFrame | None = None  # a row per (kind of item, metric), with `repeats=True`
    _evidence: Any = None

    def against(self, name: str) -> pd.DataFrame:
        """Return every other model's paired `gap` to this one, with `low` and `high`.

        A positive gap is better, for the error metrics too.
        """
        self._check_name(name, "name")
        rows = [
            (label, model, *contest.gap(model, name))
            for label, contest in self._evidence.contests.items()
            for model in contest.values.index
            if model != name and name in contest.values.index
        ]
        gaps = pd.DataFrame(rows, columns=["metric", "model", "gap", "low", "high"])
        return gaps.set_index(["metric", "model"])

    def by(self, groups: Mapping[Any, Any] | pd.Series) -> pd.DataFrame:
        """Judge each group of users apart. `groups` maps users to labels.

        Each (group, metric, model) has a `score`, its `low` and `high`, the number of `users`, and
        whether those are enough for the interval to be `trusted`.
        """
        scores, rules, rows = self._evidence.scores, self._evidence.protocol, []
        labels = _group_labels(groups, next(iter(self.per_user.values())).index)
        for group, members in labels.groupby(labels, observed=True):
            theirs = {name: _only(own, members.index) for name, own in scores.items()}
            for label, contest in judge(theirs, rules.k, rules.seed).items():
                for model, value in contest.values.items():
                    support = len(contest.per_user), contest.is_trusted(model)
                    rows.append((group, label, model, value, *contest.interval(model), *support))
        columns = ["group", "metric", "model", "score", "low", "high", "users", "trusted"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:3])

    def save(self, path: str | PathLike[str], *, metric: str, baseline: str) -> Path:
        """Write one HTML page that says whether any model should replace `baseline`, and why."""
        evidence = self._evidence
        label = find_metric(metric, evidence.protocol.k).label(evidence.protocol.k)
        self._check_name(baseline, "baseline")
        if label not in self.gaps.index or np.isnan(self.table.at[label, baseline]):
            raise ValueError(
                f"A decision needs the {label} of {baseline!r} and of a rival. Compare two or more "
                "models, and pass a metric that applies to them."
            )
        contest = evidence.contests[label]
        return page.write(
            path, page.decision(label, contest, baseline, evidence.rules, FEWEST_USERS)
        )

    def plot(self) -> "Figure":
        """Draw each metric's values with their intervals."""
        from rec_helpers.display.bars import metric_bars  # matplotlib loads only now

        lower = [metric.name for metric in METRICS if metric.better < 0]
        winners = report.shown_winners(self.table, self.winners)
        return metric_bars(self.table, winners, self.intervals, lower_is_better=lower)

    def _check_name(self, name: Any, argument: str) -> None:
        if name not in list(self.table.columns):
            raise ValueError(f"{argument} is {name!r}. Pass one of {list(self.table.columns)}.")

    def __repr__(self) -> str:
        return report.as_text(self.table, self.intervals, self.winners, self.caption)

    def _repr_html_(self) -> str:
        return report.as_html(self.table, self.intervals, self.winners, self.caption)


def compare(
    models: Mapping[str, Any],
    train: pd.DataFrame,
    test: pd.DataFrame,
    *,
    k: int = 10,
    threshold: float = 4.0,
    candidates: str | int | pd.DataFrame = "all",
    seed: int = 42,
    cold: Any = None,
    repeats: bool = False,
) -> Comparison:
    """Fit each of the named `models` on `train`, and evaluate them alike on `test`.

    A table of lists from another library may stand in for a model. `candidates` is "all" unseen
    items, the user's own "rated" test items, a number of unrated items to sample beside the liked
    ones, or a `user`, `item` table. `cold` is a model that ignores who the user is: users absent
    from training get its list, and count. `repeats=True` is for a log in which people come back
    to an item.
    """
    _check_models(models)
    evaluator = Evaluator(train, test, Options(k, threshold, candidates, seed, cold, repeats))
    (scores,) = _evaluate(models, [evaluator])
    return _conclude(scores, [evaluator])


def cross_validate(
    models: Mapping[str, Any],
    splits: Iterable[Split],
    *,
    k: int = 10,
    threshold: float = 4.0,
    candidates: str | int | pd.DataFrame = "all",
    seed: int = 42,
    cold: Any = None,
    repeats: bool = False,
) -> Comparison:
    """`compare` over several `(train, test)` splits, such as `k_fold` and `time_windows` return.

    A user's scores are averaged over the splits that test them, so each user counts once.
    """
    _check_models(models)
    if tables := [name for name, model in models.items() if isinstance(model, pd.DataFrame)]:
        raise ValueError(
            f"{tables[0]!r} is a table of lists, which was made from one training set and would "
            "leak into the other splits. Pass a model, or use compare on that one split."
        )
    evaluators = _evaluators(splits, Options(k, threshold, candidates, seed, cold, repeats))
    each_split = _evaluate(models, evaluators)
    scores = {name: pooled([split[name] for split in each_split]) for name in models}
    tables_by_split = {n: plain_table(split, k) for n, split in enumerate(each_split)}
    per_split = pd.concat(tables_by_split, names=["split", "metric"])
    return replace(_conclude(scores, evaluators), per_split=per_split)


def _check_models(models: Any) -> None:
    if not isinstance(models, Mapping) or not models:
        raise ValueError("Pass models as a dict of names, such as {'Popular': MostPopular()}.")
    for name, model in models.items():
        if isinstance(name, tuple) or name in (None, TOO_CLOSE):
            raise ValueError(f"{name!r} cannot be a model's name. Use a short text, such as 'SVD'.")
        if not isinstance(model, pd.DataFrame):
            check_model(model)


def _evaluators(splits: Any, protocol: Options) -> list[Evaluator]:
    """Check every split before any long work starts."""
    pairs = list(splits) if isinstance(splits, Iterable) else []
    if not pairs or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise ValueError(
            "Pass splits as a list of (train, test), as k_fold and time_windows return. For one "
            "split, use compare."
        )
    evaluators = []
    for number, (train, test) in enumerate(pairs):
        try:
            evaluators.append(Evaluator(train, test, protocol))
        except ValueError as error:
            raise ValueError(
                f"splits[{number}]: {error} If only some splits fail, use fewer and larger ones."
            ) from error
    return evaluators


def _evaluate(models: Mapping[str, Any], evaluators: list[Evaluator]) -> list[dict[str, Scores]]:
    scores: list[dict[str, Scores]] = [{} for _ in evaluators]
    with Progress(len(models) * len(evaluators), "Comparing", "model") as bar:
        for evaluator, found in zip(evaluators, scores, strict=True):
            for name, model in models.items():
                found[name] = evaluator.evaluate(model, name)
                bar.update()
    return scores


def _conclude(scores: dict[str, Scores], evaluators: list[Evaluator]) -> Comparison:
    """Judge the scores, and lay out what was found."""
    protocol, splits = evaluators[0].protocol, [evaluator.split for evaluator in evaluators]
    contests, table = judge(scores, protocol.k, protocol.seed), plain_table(scores, protocol.k)
    index = pd.MultiIndex.from_product([table.index, table.columns], names=["metric", "model"])
    bounds = [
        contests[label].interval(name) if pd.notna(table.at[label, name]) else (np.nan, np.nan)
        for label, name in index
    ]
    gaps = {
        label: (*contest.standings[:2], *contest.gap(*contest.standings[:2]))
        for label, contest in contests.items()
        if len(contest.values) > 1
    }
    lists = {name: own.lists for name, own in scores.items()}
    rules = caption.rules(protocol, evaluators[0].ranked, splits, lists, "RMSE" in contests)
    return Comparison(
        table,
        pd.DataFrame(bounds, index, ["low", "high"]),
        pd.DataFrame(
            list(gaps.values()), list(gaps), ["leader", "runner_up", "gap", "low", "high"]
        ),
        {label: contest.winner for label, contest in contests.items()},
        lists,
        {name: own.ranking for name, own in scores.items()},
        " ".join([*rules, *caption.verdicts(contests, FEWEST_USERS)]),
        {label: list(contest.unbeaten) for label, contest in contests.items()},
        by_repeat=_by_repeat(scores, protocol.k) if protocol.repeats else None,
        _evidence=_Evidence(scores, contests, protocol, [caption.order_in_time(splits), *rules]),
    )


def _by_repeat(scores: dict[str, Scores], k: int) -> pd.DataFrame:
    tables = {}
    for kind in ("repeat", "new"):
        apart = {name: replace(own, ranking=own.by_repeat[kind]) for name, own in scores.items()}
        tables[kind] = plain_table(apart, k).drop(index=list(ERROR_METRICS))
    return pd.concat(tables, names=["items", "metric"])


def _group_labels(groups: Any, scored: pd.Index) -> pd.Series:
    if not isinstance(groups, Mapping | pd.Series) or not pd.Series(groups).index.is_unique:
        raise ValueError("Pass groups as a dict or a Series that gives each user one label.")
    labels = pd.Series(groups).dropna()
    check_id_types("user", groups=labels.index, test=scored)
    missing = (~scored.isin(labels.index)).sum()
    if missing == len(scored):
        raise ValueError("groups has none of the scored users. Use their ids as its keys or index.")
    if missing:
        warn(f"{missing:,} scored user(s) are in no group, and left out.")
    return labels


def _only(scores: Scores, users: pd.Index) -> Scores:
    errors = None if scores.errors is None else scores.errors[scores.errors.index.isin(users)]
    return replace(scores, ranking=scores.ranking[scores.ranking.index.isin(users)], errors=errors)
