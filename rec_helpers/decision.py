"""Whether any model should replace a baseline, when several have tried."""

import textwrap
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rec_helpers.bootstrap import ALPHA
from rec_helpers.judging import TOO_CLOSE, Contest

BETTER, WORSE = "clearly better", "clearly worse"


@dataclass(frozen=True, repr=False, eq=False)
class Decision:
    """What `Comparison.decide` concludes. It prints as the opening of the saved page.

    Attributes:
        choice: The best model that has clearly beaten the baseline, or else the baseline.
        baseline: The model that was challenged.
        metric: The label of the metric that decided.
        gaps: Each challenger's `gap` to the baseline, its `low` and `high`, and a `verdict`. With
            several challengers the intervals are wider than 95%, so that all hold together.
        headline: The decision in a few words.
        reason: What it rests on, and what speaks against it.
        next_step: What to do now.
    """

    choice: Any
    baseline: Any
    metric: str
    gaps: pd.DataFrame
    headline: str
    reason: str
    next_step: str

    def __repr__(self) -> str:
        paragraphs = [self.headline, self.reason, f"Next step: {self.next_step}"]
        return "\n\n".join(textwrap.fill(each, 96) for each in paragraphs)


def challenge(contest: Contest, baseline: Any) -> pd.DataFrame:
    """Judge every other model against the baseline, best first.

    Each challenger is one more chance of a false positive. So they share the 5% that one test
    allows, which is the Bonferroni correction.
    """
    challengers = [model for model in contest.standings if model != baseline]
    alpha, rows = ALPHA / len(challengers), []
    for model in challengers:
        wins, loses = contest.beats(model, baseline, alpha), contest.beats(baseline, model, alpha)
        verdict = BETTER if wins else WORSE if loses else TOO_CLOSE
        rows.append((*contest.gap(model, baseline, alpha), verdict))
    return pd.DataFrame(rows, pd.Index(challengers, object), ["gap", "low", "high", "verdict"])


def choose(gaps: pd.DataFrame, baseline: Any) -> Any:
    return next(iter(gaps.index[gaps["verdict"] == BETTER]), baseline)
