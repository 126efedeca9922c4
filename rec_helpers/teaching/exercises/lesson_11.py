"""Exposure bias."""

from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np

from rec_helpers.teaching.exercises import inputs
from rec_helpers.teaching.exercises.answers import Question
from rec_helpers.teaching.exercises.attempts import Case
from rec_helpers.teaching.exercises.by_hand import ByHand, Inputs, Number
from rec_helpers.teaching.exercises.functions import Mistake, Write

Log = dict[str, tuple[int, float]]

_CHANCES = [0.1, 0.2, 0.25, 0.4, 0.5, 0.8]
_TIMES = "You multiply by the propensity. A rarely played song should count for more: divide."
_OVER_LOGGED = "You divide by the number of logged songs. The weights stand for the whole list."
_OVER_WEIGHTS = "You divide by the sum of the weights, which gives SNIPS."
_CEILING = "Your floor is a ceiling. It should raise the small propensities, and leave the others."
_NO_FLOOR = (
    "The floor plays no part in your result. No propensity may count as less than the floor."
)
_DROPPED = "You drop the songs below the floor. They still count, with the floor as propensity."


def _hand_wording(slots: int, liked: list[float], skipped: float, floor: float) -> str:
    return (
        f"A list has {slots} songs, and the log holds three of them. Two were liked, with "
        f"propensities of {liked[0]} and {liked[1]}. One was not, with a propensity of {skipped}. "
        f"The floor is {floor}."
    )


def _hand_work(slots: int, liked: list[float], skipped: float, floor: float) -> list[Number]:
    weight = sum(1 / chance for chance in liked)
    all_weights = weight + 1 / skipped
    return [
        Number(
            "IPS",
            weight / slots,
            (sum(liked) / slots, _TIMES),
            (weight / 3, _OVER_LOGGED),
            (weight / all_weights, _OVER_WEIGHTS),
            (all_weights / slots, "A song that was not liked has a value of 0, at any weight."),
            (2 / slots, "That is the usual test, which has no weights."),
        ),
        Number(
            "IPS with the floor",
            sum(1 / max(chance, floor) for chance in liked) / slots,
            (weight / slots, _NO_FLOOR),
            (sum(1 / min(chance, floor) for chance in liked) / slots, _CEILING),
            (sum(1 / chance for chance in liked if chance >= floor) / slots, _DROPPED),
        ),
        Number(
            "SNIPS",
            weight / all_weights,
            (1, "The song that was not liked has a weight too, in the denominator."),
            (weight / slots, "That is IPS. SNIPS divides by the sum of the weights."),
            (2 / 3, "That is the plain share of the logged songs, with no weights."),
            (sum(liked) / (sum(liked) + skipped), _TIMES),
        ),
    ]


def _hand_draw(rng: Random) -> Inputs:
    liked = [rng.choice([0.8, 0.5, 0.4]), rng.choice([0.1, 0.125, 0.2])]
    return rng.randint(11, 25), liked, rng.choice(_CHANCES), rng.choice([0.25, 0.3])


def _floored(
    values: list[float],
    propensities: list[float],
    total: int,
    floor: float,
    weight: Callable[[float, float], float] = lambda chance, floor: 1 / max(chance, floor),
) -> float:
    """The right answer by default; some mistakes swap the last argument."""
    return sum(v * weight(p, floor) for v, p in zip(values, propensities, strict=True)) / total


def _logged(rng: Random, size: int) -> Case:
    values = [rng.randint(0, 5) for _ in range(size)]
    return values, rng.choices(_CHANCES, k=size), size + rng.randint(1, 6), rng.choice([0, 0.3])


def _picks_and_log(rng: Random, size: int) -> Case:
    pool = inputs.items(rng, size + 2)
    picks = inputs.some(rng, pool)
    heard = sorted({picks[0], *inputs.some(rng, pool)})
    return picks, {song: (rng.randint(0, 1), rng.choice(_CHANCES)) for song in heard}


def _weighted_likes(picks: list[str], log: Log) -> float:
    return sum(log[song][0] / log[song][1] for song in picks if song in log)


EXERCISES = {
    "weights_by_hand": ByHand(
        wording=_hand_wording,
        work=_hand_work,
        usual=(20, [0.5, 0.1], 0.25, 0.2),
        draw=_hand_draw,
        praise="One log, and three estimates of the same precision.",
    ),
    "floored_ips": Write(
        right=lambda values, propensities, total, floor: _floored(
            values, propensities, total, floor
        ),
        example=([1, 1, 0], [0.8, 0.1, 0.2], 5, 0.25),
        random_case=_logged,
        edges=[([], [], 5, 0.1), ([1], [1.0], 1, 1)],
        containers=[np.array],
        praise="That is IPS, with a floor.",
        mistakes=[
            Mistake(_NO_FLOOR, partial(_floored, weight=lambda p, floor: 1 / p)),
            Mistake(
                _CEILING,
                partial(_floored, weight=lambda p, floor: 1 / min(p, floor)),
                partial(_floored, weight=lambda p, floor: 1 / np.minimum(p, floor)),
            ),
            Mistake(_DROPPED, partial(_floored, weight=lambda p, floor: (p >= floor) / p)),
            Mistake(_TIMES, partial(_floored, weight=max)),
            Mistake(
                "You divide by the number of logged cells. The weights stand for all the cells.",
                lambda values, chances, total, floor: _floored(values, chances, len(values), floor),
            ),
            Mistake(
                "Every value above 0 counts as 1. A value can be any number, such as stars.",
                lambda values, *rest: _floored([value > 0 for value in values], *rest),
            ),
        ],
    ),
    "weighted_precision": Write(
        right=lambda picks, log: _weighted_likes(picks, log) / len(picks),
        given=lambda picks, log: _weighted_likes(picks, log) / sum(song in log for song in picks),
        example=(list("ABCDE"), {"A": (1, 0.8), "B": (1, 0.5), "C": (0, 0.2)}),
        random_case=_picks_and_log,
        edges=[(["a", "b"], {"c": (1, 0.5)})],
        praise="The weights already speak for the songs that were not played.",
        mistakes=[
            Mistake(
                f"{_OVER_WEIGHTS} That is a fair estimate too, but the function is to return IPS.",
                lambda picks, log: (
                    _weighted_likes(picks, log) / sum(1 / log[s][1] for s in picks if s in log)
                ),
            ),
            Mistake(
                "The weights are gone, and this is the usual test again.",
                lambda picks, log: sum(log[s][0] for s in picks if s in log) / len(picks),
            ),
            Mistake(
                "You divide by the size of the log. The estimate is of the list's precision.",
                lambda picks, log: _weighted_likes(picks, log) / len(log),
            ),
        ],
    ),
    "more_of_the_same_log": Question(
        "b",
        a="More users shrink luck. The tilt is the same for every one of them, so it stays.",
        b="The interval closes in on what the usual test measures, which is not the truth.",
        c="The scores hardly move. Only the uncertainty about them shrinks.",
    ),
    "never_played": Question(
        "c",
        a="A floor changes the weights of logged rows. These songs have no rows to weigh.",
        b="SNIPS would judge the model by its other picks, and assume that these are as good.",
        c="Once each song has a known chance above 0, the weights have something to work on.",
    ),
}
