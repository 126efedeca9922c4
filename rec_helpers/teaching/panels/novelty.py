"""The panel that trades accuracy for novelty."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes

import rec_helpers as rh
from rec_helpers.display.charts import GREEN, SKY, Chart
from rec_helpers.teaching.panels.panel import Panel, headline, slider
from rec_helpers.teaching.plots.beyond_accuracy import cumulative_share, stage_shares


def trade_off(
    lists: Mapping[float, pd.DataFrame], train: pd.DataFrame, test: pd.DataFrame
) -> Panel:
    """NDCG against novelty for top-10 lists made with each strength of penalty."""
    ndcg = {s: rh.score_lists(own, test, train=train)["ndcg"].mean() for s, own in lists.items()}
    novelty = {strength: rh.novelty(own, train) for strength, own in lists.items()}
    coverage = {strength: rh.coverage(own, train) for strength, own in lists.items()}
    shares = {strength: cumulative_share(own, train) for strength, own in lists.items()}
    weakest = min(lists)

    def stage() -> Chart:
        chart = Chart("A penalty on popular films raises novelty and lowers NDCG", height=4.2)
        curve, slots = chart.subplots(1, 2)
        curve.plot(list(novelty.values()), list(ndcg.values()), "-o", color=GREEN)
        for strength in list(lists)[::2]:
            point = (novelty[strength], ndcg[strength])
            curve.annotate(f"{strength:g}", point, (0, 12), textcoords="offset points", ha="center")
        curve.set(ylim=(0, 1.2 * max(ndcg.values()) or 1), title=" ")
        curve.set(xlabel="Novelty (bits)", ylabel="NDCG@10")
        slots.plot(shares[weakest], ":", color=GREEN, label=f"penalty {weakest:g}")
        slots.legend(loc="upper left")
        stage_shares(slots, len(shares[weakest]))
        slots.set_title(" ")
        return chart

    def draw(curve: Axes, slots: Axes, penalty: float) -> str:
        curve.plot(novelty[penalty], ndcg[penalty], "o", color=SKY, markersize=18, alpha=0.7)
        slots.plot(shares[penalty], color=GREEN)
        scores = f"NDCG@10 {ndcg[penalty]:.3f}, novelty {novelty[penalty]:.2f} bits"
        covered = f"Coverage {coverage[penalty]:.1%}"
        headline(curve, scores)
        headline(slots, covered)
        return f"{scores}. {covered}"

    return Panel(stage, draw, penalty=slider("Penalty", lists, weakest))
