"""Judge per-user scores: each metric's values, their intervals, and who has beaten whom."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from rec_helpers.bootstrap import is_enough, middle_95, resampled_means
from rec_helpers.evaluator import Scores
from rec_helpers.scoring import METRICS, Metric, metric_value

FEWEST_USERS = 20
TOO_CLOSE = "too close to call"
ROUNDING = 1e-12


@dataclass(frozen=True)
class Contest:
    """One metric, among the models that it applies to. Both tables have a column per model."""

    metric: Metric
    per_user: pd.DataFrame
    draws: pd.DataFrame  # row 0 is the measured value, and the rest are resamples of the users

    @property
    def values(self) -> pd.Series:
        return self.draws.iloc[0]

    @property
    def standings(self) -> list[Any]:
        """The models, best first."""
        return list((-self.metric.better * self.values).sort_values(kind="stable").index)

    def interval(self, model: Any) -> tuple[float, float]:
        return middle_95(self.draws[model].iloc[1:])

    def is_trusted(self, model: Any) -> bool:
        return is_enough(self.per_user[model].to_numpy())

    def gap(self, model: Any, rival: Any) -> tuple[float, float, float]:
        """By how much `model` is better than `rival`, and the paired interval of that."""
        gaps = self.metric.better * (self.draws[model] - self.draws[rival])
        return float(gaps.iloc[0]), *middle_95(gaps.iloc[1:])

    def beats(self, model: Any, rival: Any) -> bool:
        """Whether the gap is clear: its interval excludes zero, and a paired t-test agrees.

        With few users or few hits, the bootstrap alone finds a gap between equal models about
        twice as often as it should.
        """
        gaps = self.metric.better * (self.per_user[model] - self.per_user[rival])
        if len(gaps) < FEWEST_USERS:
            return False
        margin = stdtrit(len(gaps) - 1, 0.975) * gaps.std() / np.sqrt(len(gaps))
        return bool(gaps.mean() > margin and self.gap(model, rival)[1] > ROUNDING)

    @cached_property
    def unbeaten(self) -> list[Any]:
        """The rivals that the leader has not clearly beaten."""
        leader, *rivals = self.standings
        return [rival for rival in rivals if not self.beats(leader, rival)]

    @property
    def winner(self) -> Any:
        return TOO_CLOSE if self.unbeaten else self.standings[0]


def judge(scores: Mapping[Any, Scores], k: int, seed: int) -> dict[str, Contest]:
    """Hold a contest for each metric that applies to some model, and return them by label."""
    errors = {name: own.errors for name, own in scores.items() if own.errors is not None}
    ranking = {name: own.ranking for name, own in scores.items()}
    return contests(errors, k, seed) | contests(ranking, k, seed)


def contests(tables: Mapping[Any, pd.DataFrame], k: int, seed: int) -> dict[str, Contest]:
    """Judge per-user tables that have the same users and columns. All share the same draws."""
    if all(table.empty for table in tables.values()):
        return {}
    columns, everything = next(iter(tables.values())).columns, np.hstack(list(tables.values()))
    drawn = np.vstack([everything.mean(axis=0), resampled_means(everything, seed)])
    blocks = [pd.DataFrame(block, columns=columns) for block in np.hsplit(drawn, len(tables))]
    means = dict(zip(tables, blocks, strict=True))
    return {
        metric.label(k): Contest(
            metric,
            pd.DataFrame({name: table[metric.column] for name, table in tables.items()}),
            pd.DataFrame({name: metric_value(metric, means[name]) for name in tables}),
        )
        for metric in METRICS
        if metric.column in columns
    }


def plain_table(scores: Mapping[Any, Scores], k: int) -> pd.DataFrame:
    """Return a row per metric and a column per model, with NaN where a metric does not apply."""

    def value(metric: Metric, own: Scores) -> float:
        per_user = own.ranking if metric.ranks else own.errors
        return np.nan if per_user is None else metric_value(metric, per_user.mean())

    columns = {name: [value(metric, own) for metric in METRICS] for name, own in scores.items()}
    return pd.DataFrame(columns, index=[metric.label(k) for metric in METRICS])
