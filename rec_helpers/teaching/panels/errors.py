"""Panels on the size of errors."""

import numpy as np
from matplotlib.axes import Axes

from rec_helpers.display.charts import INK, PALE, PURPLE, SKY, Chart
from rec_helpers.metrics import mae, rmse
from rec_helpers.teaching.panels.panel import Panel, headline, slider


def one_outlier() -> Panel:
    """Nine errors of half a star, and a tenth on a slider."""
    songs = np.arange(1, 11)

    def stage() -> Chart:
        chart = Chart("Nine small errors and one that grows: what do MAE and RMSE do?")
        ax = chart.subplots()
        ax.bar(songs[:9], 0.5, color=PALE)
        ax.plot([], [], "--", color=INK, label="MAE")
        ax.plot([], [], color=PURPLE, label="RMSE")
        ax.legend(loc="upper left")
        ax.set(xlim=(0.4, 10.6), ylim=(0, 4.1), xticks=songs, title=" ")
        ax.set(xlabel="Song", ylabel="Size of the error (stars)")
        return chart

    def draw(ax: Axes, error: float) -> str:
        errors, perfect = [0.5] * 9 + [error], np.zeros(10)
        absolute, squared = mae(perfect, errors), rmse(perfect, errors)
        ax.bar(10, error, color=SKY)
        ax.axhline(squared, color=PURPLE)
        ax.axhline(absolute, linestyle="--", color=INK)
        words = f"MAE {absolute:.2f}, RMSE {squared:.2f}"
        headline(ax, words)
        return words

    return Panel(stage, draw, error=slider("Tenth error", [n / 4 for n in range(17)], 1.0))


def one_probability(liked: list[int]) -> Panel:
    """MAE and the Brier score of giving every song the same probability of being liked."""
    probabilities = [n / 20 for n in range(21)]
    absolute = {p: mae(liked, [p] * len(liked)) for p in probabilities}
    brier = {p: rmse(liked, [p] * len(liked)) ** 2 for p in probabilities}

    def stage() -> Chart:
        chart = Chart("MAE rewards false certainty; the Brier score rewards the true probability")
        ax = chart.subplots()
        ax.plot(probabilities, list(absolute.values()), "--", color=INK, label="MAE")
        ax.plot(probabilities, list(brier.values()), color=PURPLE, label="Brier score")
        ax.legend(loc="upper right")
        ax.set(xlim=(-0.02, 1.02), ylim=(0, None), xticks=probabilities[::2], title=" ")
        ax.set(xlabel="Predicted probability of a like", ylabel="Error (lower is better)")
        return chart

    def draw(ax: Axes, probability: float) -> str:
        ax.axvline(probability, color=SKY, linewidth=1.5)
        ax.plot(probability, absolute[probability], "o", color=INK, markersize=10)
        ax.plot(probability, brier[probability], "o", color=PURPLE, markersize=10)
        words = f"MAE {absolute[probability]:.3f}, Brier score {brier[probability]:.3f}"
        headline(ax, words)
        return words

    return Panel(stage, draw, probability=slider("Predicted probability", probabilities, 0.7))
