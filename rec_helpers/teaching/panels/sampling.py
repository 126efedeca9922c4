"""A panel on how a mean varies from one sample of users to the next."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from rec_helpers.display.charts import INK, PURPLE, SKY, Chart
from rec_helpers.teaching.panels.panel import Panel, headline, slider


def sample_means(means: Mapping[int, np.ndarray], truth: float, start: int) -> Panel:
    """A histogram of many samples' mean gaps, with a slider for the number of users in each."""
    reach = max(np.abs(own).max() for own in means.values())
    edges = np.linspace(-reach, reach, 81)  # an odd number, so that one edge is zero
    counts = {users: np.histogram(own, edges)[0] for users, own in means.items()}
    zero = len(edges) // 2

    def stage() -> Chart:
        chart = Chart("Each sample of users gives a different mean gap", height=3.8)
        ax = chart.subplots()
        ax.fill([], [], color=PURPLE, label="A looks better")
        ax.fill([], [], color=SKY, label="B looks better")
        ax.plot([], [], "--", color=INK, label="the true gap")
        ax.legend(loc="upper left")
        ax.set(xlim=(-reach, reach), ylim=(0, 1.05 * np.max(list(counts.values()))), title=" ")
        ax.set(xlabel="Mean gap of one sample, B − A", ylabel="Simulated samples")
        return chart

    def draw(ax: Axes, users: int) -> str:
        ax.stairs(counts[users][:zero], edges[: zero + 1], fill=True, color=PURPLE)
        ax.stairs(counts[users][zero:], edges[zero:], fill=True, color=SKY)
        ax.axvline(truth, color=INK, linestyle="--")
        words = (
            f"With {users:,} users, A looks better in {(means[users] < 0).mean():.0%} of samples"
        )
        headline(ax, words)
        return words

    return Panel(stage, draw, users=slider("Users", means, start))
