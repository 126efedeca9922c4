"""Pictures of what models scored."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rec_helpers.display.bars import metric_bars
from rec_helpers.display.charts import (
    BLUE,
    GREY,
    INK,
    Chart,
    colours_of,
    styled,
)
from rec_helpers.display.results import Comparison


@styled()
def estimates_by_rating(predictions: Sequence[Any]) -> Chart:
    """The spread of SVD's estimates for each true rating."""
    table = pd.DataFrame(predictions)
    spread = table.groupby("r_ui")["est"].quantile([0.1, 0.5, 0.9]).unstack()
    low, high = spread.index[[0, -1]]
    alt = f"The median estimate is {spread.at[low, 0.5]:.1f} for ratings of {low:g}, "
    alt += f"and {spread.at[high, 0.5]:.1f} for ratings of {high:g}."
    chart = Chart("SVD's estimates stay near the mean rating", alt)
    ax = chart.subplots()
    ax.plot([low, high], [low, high], "--", color=GREY, label="a perfect model")
    ax.plot(spread[0.5], "-o", color=BLUE, label="SVD's median estimate")
    band = "the middle 80% of its estimates"
    ax.fill_between(spread.index, spread[0.1], spread[0.9], color=BLUE, alpha=0.15, label=band)
    ax.legend(loc="lower right")
    ax.set(xlabel="Actual rating (stars)", ylabel="Estimate (stars)", xticks=spread.index)
    return chart


@styled()
def training_and_test_error(by_strength: pd.DataFrame) -> Chart:
    """SVD's RMSE, from a table with a row for each set and a column for each regularisation."""
    rows = (
        f"{name}: {', '.join(map('{:.2f}'.format, own))}" for name, own in by_strength.iterrows()
    )
    title = "Without regularisation, SVD overfits the training set"
    chart = Chart(title, f"RMSE, from the weakest to the strongest. {'; '.join(rows)}.")
    ax, strengths = chart.subplots(), [f"{strength:g}" for strength in by_strength]
    for name, colour, line, lift in [
        ("test set", BLUE, "-o", 9),
        ("training set", GREY, "--o", -19),
    ]:
        ax.plot(strengths, by_strength.loc[name], line, color=colour, label=f"on the {name}")
        for place, error in enumerate(by_strength.loc[name]):
            label = f"{error:.3f}"
            ax.annotate(label, (place, error), (0, lift), textcoords="offset points", ha="center")
    ax.margins(x=0.08, y=0.18)
    ax.legend(loc="lower right")
    ax.set(xlabel="Strength of the regularisation (reg_all)", ylabel="RMSE (lower is better)")
    return chart


@styled()
def scores_by_user(per_user: Mapping[str, pd.DataFrame]) -> Chart:
    """A histogram of the users' NDCG for each model."""
    zeros = {model: f"{(own['ndcg'] == 0).mean():.0%} score 0" for model, own in per_user.items()}
    alt = "; ".join(f"{model}: {share}" for model, share in zeros.items())
    chart = Chart("Many users get no hit, which the mean does not show", f"{alt}.", height=3.6)
    axes = chart.subplots(1, len(per_user), sharey=True, squeeze=False)[0]
    for ax, (model, own), colour in zip(axes, per_user.items(), colours_of(per_user), strict=True):
        ax.hist(own["ndcg"], bins=np.linspace(0, 1, 21), color=colour, rwidth=0.9)
        ax.axvline(own["ndcg"].mean(), color=INK, linestyle="--", label="mean")
        ax.set(title=f"{model}: {zeros[model]}", xlabel="One user's NDCG@10")
    axes[0].set_ylabel("Users")
    axes[-1].legend()
    return chart


def scoreboard(table: pd.DataFrame) -> Chart:
    """Bars for a table with a row per metric, a column per model and a Winner column."""
    scores = table.drop(columns="Winner")
    one_wins_all = any((table["Winner"] == model).all() for model in scores)
    return metric_bars(
        scores,
        table["Winner"].to_dict(),
        title="One winner (★)" if one_wins_all else "No model wins (★) on every metric",
        lower_is_better=("RMSE", "MAE"),
    )


@styled()
def harsh_raters(mean_rating: pd.Series, highest: pd.DataFrame, threshold: float) -> Chart:
    """Each user's highest estimate under each model, against the mean of that user's ratings."""
    chart = Chart("Who gets no recommendation? The users below the line", height=3.8)
    axes = chart.subplots(1, highest.shape[1], sharex=True, sharey=True, squeeze=False)[0]
    for ax, model, colour in zip(axes, highest, colours_of(highest), strict=True):
        ax.scatter(mean_rating.reindex(highest.index), highest[model], 12, colour, alpha=0.5, lw=0)
        ax.axhline(threshold, color=INK, linestyle="--", linewidth=1.5)
        words = f"{model} recommends nothing to {(highest[model] < threshold).mean():.0%} of users"
        ax.set(title=words, xlabel="The user's mean training rating")
        chart.alt += f" {words}."
    axes[0].set_ylabel("The user's highest estimate")
    return chart


@styled()
def gaps(changes: pd.DataFrame, title: str, xlabel: str) -> Chart:
    """Each model's `change` with its interval from `low` to `high`, against zero."""
    alt = ", ".join(f"{model} {change:+.3f}" for model, change in changes["change"].items())
    chart = Chart(title, f"{xlabel}: {alt}.", height=2.9)
    ax, colours = chart.subplots(), colours_of(changes.index)
    ax.axvline(0, color=INK, linewidth=1)
    ax.hlines(changes.index, changes["low"], changes["high"], color=colours, linewidth=4)
    ax.scatter(changes["change"], changes.index, s=140, color=colours)
    ax.set(ylim=(len(changes) - 0.5, -0.5), xlabel=xlabel)
    return chart


@styled()
def changing_places(results: Mapping[str, Comparison], metric: str = "NDCG@10") -> Chart:
    """Each model's place under each protocol, with its score."""
    scores = pd.DataFrame({name: result.table.loc[metric] for name, result in results.items()})
    places = scores.rank(ascending=False, method="first")
    orders = (f"{name}: {', '.join(places[name].sort_values().index)}" for name in places)
    title = "Same models, same ratings, same metric: the candidates change the order"
    chart = Chart(title, f"Best first, by candidates. {'. '.join(orders)}.", height=4.8)
    ax, columns = chart.subplots(), range(len(results))
    for model, colour in zip(scores.index, colours_of(scores.index), strict=True):
        own = places.loc[model]
        ax.plot(columns, own, color=colour, linewidth=5)
        box = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": colour, "lw": 3}
        for column, place, score in zip(columns, own, scores.loc[model], strict=True):
            ax.text(column, place, f"{score:.3f}", ha="center", va="center", size=13, bbox=box)
        name: dict[str, Any] = {"va": "center", "size": 14, "weight": "bold"}
        ax.text(-0.17, own.iloc[0], model, ha="right", **name)
        ax.text(columns[-1] + 0.17, own.iloc[-1], model, ha="left", **name)
    ax.set_xticks(columns, list(results), size=14)
    ax.set(xlim=(-0.6, len(results) - 0.4), ylim=(len(scores) + 0.4, 0.6))
    ax.set(yticks=range(1, len(scores) + 1), ylabel=f"Place by {metric}", xlabel="Candidates")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return chart
