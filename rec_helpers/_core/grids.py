"""A grid of hyperparameters: its combinations, and whether the best lies at its edge."""

from collections.abc import Iterable, Mapping
from itertools import product
from numbers import Real
from typing import Any

from rec_helpers._core.checks import warn


def combinations(grid: Any) -> list[dict[str, Any]]:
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


def warn_at_edges(tries: list[dict[str, Any]], best: list[dict[str, Any]]) -> None:
    """Warn where a number did best at its lowest or highest, and no other value did as well."""
    for name, value in best[0].items():
        tried = [settings[name] for settings in tries]
        numbers = [each for each in tried if isinstance(each, Real) and not isinstance(each, bool)]
        is_alone = all(settings[name] is value for settings in best)
        at_edge = len(set(numbers)) > 1 and is_alone and value in (min(numbers), max(numbers))
        is_least = at_edge and value == (1 if name.startswith("n_") else 0)  # a count starts at 1
        if at_edge and not is_least and name not in ("seed", "random_state"):
            side = "lower" if value == min(numbers) else "higher"
            warn(f"The best {name}, {value}, is at the edge of the grid. Try {side} values too.")


def as_arguments(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items())
