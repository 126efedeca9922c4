"""How often equal models get a winner, and how often an interval covers the truth.

Run it by itself: it takes about ten minutes, and needs MovieLens 100K.
"""

import numpy as np
import pandas as pd

import rec_helpers as rh
from rec_helpers.evaluator import Evaluator, Options
from rec_helpers.judging import TOO_CLOSE, contests

SIZES, TRIALS = [20, 50, 100, 500], 1_000


class Guesser(rh.RandomRanker):
    """Ranks and rates at random, so that any two are equally good."""

    def predict(self, pairs):
        return np.random.default_rng(self.seed).uniform(1, 5, len(pairs))


def evaluator(split):
    return Evaluator(*split, Options(10, 4.0, "all", 42, None, False))


def false_winners(ratings, rng):
    """Return the share of trials with a winner: by the rule, and by the bootstrap alone."""
    judge_of = evaluator(rh.random_split(ratings))
    rows = []
    for trial in range(TRIALS):
        two = {seed: judge_of.evaluate(Guesser(seed), seed) for seed in (2 * trial, 2 * trial + 1)}
        for size in SIZES:
            users = rng.choice(judge_of.split.liked.users, size, replace=False)
            tables = {seed: own.ranking.loc[users] for seed, own in two.items()}
            errors = {seed: own.errors.loc[users] for seed, own in two.items()}
            for label, contest in (
                contests(errors, 10, trial) | contests(tables, 10, trial)
            ).items():
                by_bootstrap = contest.gap(*contest.standings)[1] > 1e-12
                rows.append((label, size, contest.winner != TOO_CLOSE, by_bootstrap))
    trials = pd.DataFrame(rows, columns=["metric", "users", "the rule", "bootstrap alone"])
    return trials.groupby(["metric", "users"]).mean().unstack()


def coverage(ratings, rng):
    """Return how often a sample's interval holds all users' mean, by whether it is trusted."""
    rows = []
    for split in (rh.random_split, rh.leave_one_out):
        judge_of = evaluator(split(ratings))
        models = {"Random": rh.RandomRanker(), "Popular": rh.MostPopular()}
        everyone = {name: judge_of.evaluate(model, name).ranking for name, model in models.items()}
        for size in [20, 30, 50, 100, 500]:
            for trial in range(TRIALS // 10):
                drawn = rng.integers(len(everyone["Popular"]), size=size)
                samples = {
                    model: own.iloc[drawn].set_axis(range(size)) for model, own in everyone.items()
                }
                for contest in contests(samples, 10, trial).values():
                    for model, own in everyone.items():
                        low, high = contest.interval(model)
                        covers = low <= own[contest.metric.column].mean() <= high
                        rows.append((contest.is_trusted(model), size, covers))
    trials = pd.DataFrame(rows, columns=["trusted", "users", "covers"])
    return trials.pivot_table("covers", "trusted", "users", margins=True)


if __name__ == "__main__":
    ratings, rng = rh.load_ratings("ml-100k"), np.random.default_rng(0)
    print((100 * coverage(ratings, rng)).round(1).to_string(), flush=True)
    print((100 * false_winners(ratings, rng)).round(1).to_string())
