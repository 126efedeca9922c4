"""Panels on how the rules of a comparison decide its winner."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import hypergeom

from rec_helpers import tutorial
from rec_helpers.display.charts import SKY, Chart, colours_of
from rec_helpers.display.results import Comparison
from rec_helpers.teaching.panels.panel import Panel, buttons, headline, slider


def recipe(predictions: Mapping[str, Sequence[Any]]) -> Panel:
    """The tutorial recipe's three scores for each model, with sliders for K and the threshold."""
    names, models = ("Precision", "Recall", "NDCG"), list(predictions)
    ranked = [tutorial._ranked_by_user(rows) for rows in predictions.values()]

    def stage() -> Chart:
        chart = Chart(
            "The same predictions under the recipe: can the settings change the winner?", height=3.8
        )
        for ax, name in zip(chart.subplots(1, 3, sharey=True), names, strict=True):
            ax.set(xlim=(-0.6, len(models) - 0.4), ylim=(0, 1.12), title=" ", xlabel=f"{name}@K")
            ax.set_xticks(range(len(models)), models)
        chart.axes[0].set_ylabel("Score under the recipe")
        return chart

    def draw(*axes: Axes, k: int, threshold: float) -> str:
        scores = np.transpose([tutorial._scores(users, k, threshold) for users in ranked])
        words = []
        for ax, name, values in zip(axes, names, scores, strict=True):
            ax.bar(range(len(models)), values, color=colours_of(models), width=0.7)
            labels = [f"{value:.3f}" for value in values]
            for place, (value, label) in enumerate(zip(values, labels, strict=True)):
                ax.text(place, value + 0.02, label, ha="center")
            tied = labels.count(labels[values.argmax()]) > 1
            verdict = "a tie" if tied else f"★ {models[values.argmax()]}"
            headline(ax, f"{name}@{k}: {verdict}")
            words.append(f"{name}@{k}: {_listed(models, values)}")
        return ". ".join(words)

    thresholds = slider("Threshold", [3.0, 3.5, 4.0, 4.5, 5.0], 4.0)
    return Panel(stage, draw, k=slider("K", range(1, 21), 10), threshold=thresholds)


def candidates(results: Mapping[str, Comparison]) -> Panel:
    """The same models under each choice of candidates, on a metric of the learner's choice."""
    table = next(iter(results.values())).table.drop(index=["RMSE", "MAE"])
    models, places = list(table.columns), range(table.shape[1])
    metrics = sorted(table.index[:4], key=lambda metric: not metric.startswith("NDCG"))

    def stage() -> Chart:
        chart = Chart("The same models and ratings: do the candidates matter?", height=3.8)
        ax = chart.subplots()
        ax.set(xlim=(0, 1.1), ylim=(len(models) - 0.4, -0.6), title=" ")
        ax.set_xlabel("Mean over users, with its 95% interval")
        ax.set_yticks(places, models)
        return chart

    def draw(ax: Axes, protocol: str, metric: str) -> str:
        result = results[protocol]
        values, (low, high) = result.table.loc[metric], result.intervals.loc[metric].to_numpy().T
        ax.barh(places, values, color=colours_of(models), height=0.7)
        ax.hlines(places, low, high, color="black", linewidth=2)
        for place, value, end in zip(places, values, high, strict=True):
            ax.text(end, place, f" {value:.3f}", va="center")
        headline(ax, f"{metric} on {protocol} candidates. Winner: {result.winners[metric]}")
        return f"{metric} on {protocol} candidates: {_listed(models, values)}"

    return Panel(
        stage, draw, protocol=buttons("Candidates", results), metric=buttons("Metric", metrics)
    )


def sample_size(ranks: Mapping[str, Sequence[int]], n_unrated: int) -> Panel:
    """Expected HitRate@10 against a sample, given each hidden item's rank against all unrated."""
    sizes = [n for n in (10, 20, 50, 100, 200, 300, 500, 700, 1000, 1500) if n < n_unrated]
    sizes.append(n_unrated)
    # A hit: at most 9 of the rank − 1 items that outrank the hidden one are in the sample.
    rates = pd.DataFrame(
        {
            model: [hypergeom.cdf(9, n_unrated, np.array(own) - 1, n).mean() for n in sizes]
            for model, own in ranks.items()
        },
        index=sizes,
    )

    def stage() -> Chart:
        chart = Chart("Negative sampling raises the scores, and can reverse their order")
        ax = chart.subplots()
        for model, colour, line in zip(
            rates, colours_of(rates), ["-", "--"] * len(ranks), strict=False
        ):
            ax.plot(sizes, rates[model], line, color=colour, label=model)
        ax.legend(loc="lower left")
        ax.set(xscale="log", xlim=(9, 1.1 * n_unrated), ylim=(-0.04, 1.05), title=" ")
        ax.set_xticks([10, 100, n_unrated], ["10", "100", f"all {n_unrated:,}"])
        ax.set(xlabel="Sampled negatives (log scale)", ylabel="Expected HitRate@10")
        return chart

    def draw(ax: Axes, size: int) -> str:
        ax.axvline(size, color=SKY, linewidth=1.5)
        ax.scatter([size] * len(ranks), rates.loc[size], s=90, color=colours_of(rates), zorder=3)
        words = f"With {size:,} negatives: {_listed(list(rates), rates.loc[size])}"
        headline(ax, words)
        return words

    return Panel(stage, draw, size=slider("Sample size", sizes, min(100, n_unrated)))


def _listed(models: Sequence[str], values: Any) -> str:
    return ", ".join(f"{model} {value:.3f}" for model, value in zip(models, values, strict=True))
