"""Compare several models under the same rules, on one split or on many."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from rec_helpers._core.progress import Progress
from rec_helpers.display import caption
from rec_helpers.display.results import Comparison
from rec_helpers.evaluator import Evaluator, Scores, pooled
from rec_helpers.judging import TOO_CLOSE, plain_table
from rec_helpers.models import check_model, makes_lists
from rec_helpers.options import Options
from rec_helpers.splits import Split


def compare(
    models: Mapping[str, Any], train: pd.DataFrame, test: pd.DataFrame, **options: Any
) -> Comparison:
    """Fit each of the named `models` on `train`, and evaluate them alike on `test`.

    In place of a model, you may pass a table of lists from another library, or a function that
    takes `train` and returns one. The `options`, such as `k` and `threshold`, are those of
    `Options`.
    """
    check_models(models, tables=True)
    evaluator = Evaluator(train, test, Options(**options), list(models.values()))
    (scores,) = _evaluate(models, [evaluator])
    method = caption.describe([evaluator], models, scores)
    return Comparison(scores, evaluator.metrics, method, evaluator.options.seed)


def cross_validate(
    models: Mapping[str, Any], splits: Iterable[Split], **options: Any
) -> Comparison:
    """`compare` over several `(train, test)` splits, such as `k_fold` and `time_windows` return.

    A user's scores are averaged over the splits that test them, so each user counts once.
    """
    pairs = list(splits) if isinstance(splits, Iterable) else []
    if not pairs or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise ValueError(
            "Pass splits as a list of (train, test), as k_fold and time_windows return. For one "
            "split, use compare."
        )
    check_models(models, tables=len(pairs) == 1)
    rules, evaluators = Options(**options), []
    for number, (train, test) in enumerate(pairs):  # check them all before the long work starts
        try:
            evaluators.append(Evaluator(train, test, rules, list(models.values())))
        except ValueError as error:
            error.args = (f"splits[{number}]: {error}",)
            raise
    each_split, metrics = _evaluate(models, evaluators), evaluators[0].metrics
    scores = {name: pooled([split[name] for split in each_split]) for name in models}
    tables = [plain_table({n: own.tables for n, own in s.items()}, metrics) for s in each_split]
    per_split = pd.concat(dict(enumerate(tables)), names=["split", "metric"])
    method = caption.describe(evaluators, models, scores)
    return Comparison(scores, metrics, method, rules.seed, per_split)


def check_models(models: Any, tables: bool) -> None:
    if not isinstance(models, Mapping) or not models:
        raise ValueError("Pass models as a dict of names, such as {'Popular': MostPopular()}.")
    for name, model in models.items():
        if isinstance(name, tuple) or name in (None, TOO_CLOSE):
            raise ValueError(f"{name!r} cannot be a model's name. Use a short text, such as 'SVD'.")
        if isinstance(model, pd.DataFrame) and not tables:
            raise ValueError(
                f"{name!r} is a table of lists, which was made from one training set and would "
                "leak into the other splits. Pass a function that takes train and returns the "
                "lists, or use compare on that one split."
            )
        if not makes_lists(model):
            check_model(model)


def _evaluate(models: Mapping[str, Any], evaluators: list[Evaluator]) -> list[dict[str, Scores]]:
    scores: list[dict[str, Scores]] = [{} for _ in evaluators]
    with Progress(len(models) * len(evaluators), "Comparing", "model") as bar:
        for evaluator, found in zip(evaluators, scores, strict=True):
            for name, model in models.items():
                found[name] = evaluator.evaluate(model, name)
                bar.update()
    return scores
