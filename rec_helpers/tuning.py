"""Choose a model's settings on a validation set, so that the test set is used once."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from numbers import Real
from typing import TYPE_CHECKING, Any

import pandas as pd

from rec_helpers._core.checks import warn
from rec_helpers._core.progress import Progress
from rec_helpers.evaluator import Evaluator, Options
from rec_helpers.models import check_model
from rec_helpers.scoring import Metric, find_metric, metric_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Tuning:
    """What `tune` found. The best score flatters: it was chosen for being the best."""

    trials: pd.DataFrame  # a row per try: the grid's columns, and its validation `score`
    best: Any  # the best try's model, unfitted
    settings: dict[str, Any]  # its arguments
    metric: str
    _best_row: int

    def plot(self) -> "Figure":
        """Draw the validation score of every try."""
        from rec_helpers.display.trials import trial_curves  # matplotlib loads only now

        return trial_curves(self.trials, self._best_row, self.metric)

    def __repr__(self) -> str:
        best = f"Best of {len(self.trials)} by validation {self.metric}: {_named(self.settings)}"
        return f"{self.trials.round({'score': 4}).to_string(index=False)}\n\n{best}"


def tune(
    model: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]],
    train: pd.DataFrame,
    validation: pd.DataFrame,
    *,
    metric: str = "ndcg",
    k: int = 10,
    threshold: float = 4.0,
    candidates: str | int | pd.DataFrame = "all",
    seed: int = 42,
    cold: Any = None,
    repeats: bool = False,
) -> Tuning:
    """Try `model(**settings)` for every combination in `grid`, and keep the best by `metric`.

    Cut `train` and `validation` out of your training set. The other options are `compare`'s.
    """
    if not callable(model):
        raise ValueError(
            f"model is a {type(model).__name__}. Pass a class or a function that makes a model, "
            "such as EASE and not EASE()."
        )
    tries, measure = _combinations(grid), find_metric(metric, k)
    evaluator = Evaluator(train, validation, Options(k, threshold, candidates, seed, cold, repeats))
    scores = []
    with Progress(len(tries), "Tuning", "try") as bar:
        for settings in tries:
            try:
                scores.append(_score(model(**deepcopy(settings)), evaluator, measure))
            except Exception as error:
                raise ValueError(
                    f"The try with {_named(settings)} failed, with {type(error).__name__}: {error} "
                    "(Mend the model, or take that value out of the grid.)"
                ) from error
            bar.update()

    trials = pd.DataFrame(tries, dtype=object).assign(score=scores)
    for name in grid:  # a None among numbers would become NaN
        if trials[name].notna().all():
            trials[name] = trials[name].infer_objects()
    merit = measure.better * trials["score"]
    _warn_at_edges(tries, [tries[row] for row in merit.index[merit == merit.max()]])
    best = int(merit.idxmax())
    return Tuning(trials, model(**deepcopy(tries[best])), tries[best], measure.label(k), best)


def _combinations(grid: Any) -> list[dict[str, Any]]:
    example = "such as {'l2': [10, 100, 1000]}"
    if not isinstance(grid, Mapping) or not grid:
        raise ValueError(f"grid is {grid!r}. Pass a dict from arguments to values, {example}.")
    if "score" in grid:
        raise ValueError("'score' is the column of results. Call that argument something else.")
    values = {}
    for name, given in grid.items():
        is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
        values[name] = list(given) if is_several else []
        if not values[name]:
            raise ValueError(f"grid[{name!r}] is {given!r}. Pass a list of values, {example}.")
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


def _score(model: Any, evaluator: Evaluator, metric: Metric) -> float:
    check_model(model)
    fitted = evaluator.fit(model)
    if metric.ranks:
        per_user = evaluator.score(evaluator.lists(fitted), None).ranking
    elif (per_user := evaluator.errors(fitted)) is None:
        raise ValueError(
            f"{metric.name} needs a model that predicts ratings, and ratings that vary. Pass a "
            "ranking metric, such as metric='ndcg'."
        )
    return float(metric_value(metric, per_user.mean()))


def _warn_at_edges(tries: list[dict[str, Any]], best: list[dict[str, Any]]) -> None:
    """Warn where a number did best at its lowest or highest, and no other value did as well."""
    for name, value in best[0].items():
        tried = [settings[name] for settings in tries]
        numbers = [each for each in tried if isinstance(each, Real) and not isinstance(each, bool)]
        is_alone = all(settings[name] is value for settings in best)
        at_edge = len(set(numbers)) > 1 and is_alone and value in (min(numbers), max(numbers))
        if at_edge and value != 0 and name not in ("seed", "random_state"):
            side = "lower" if value == min(numbers) else "higher"
            warn(f"The best {name}, {value}, is at the edge of the grid. Try {side} values too.")


def _named(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items())
