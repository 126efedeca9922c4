"""Pictures of confidence intervals and p-values."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rec_helpers.bootstrap import Interval, middle
from rec_helpers.display.charts import GREY, INK, PALE, PURPLE, SKY, Chart, styled


@styled()
def bootstrap_means(means: Sequence[float], xlabel: str) -> Chart:
    """A histogram of the resamples' means, with its middle 95% marked."""
    low, high = middle(means)
    words = f"The middle 95% of the means: from {low:.3f} to {high:.3f}"
    chart = Chart(f"The mean gaps of {len(means):,} resamples", f"{words}.", height=3.6)
    ax = chart.subplots()
    ax.axvspan(low, high, color=PALE, alpha=0.6, linewidth=0)
    ax.hist(means, bins=40, color=SKY, rwidth=0.9)
    ax.axvline(0, color=INK, linewidth=1.5, label="no gap")
    ax.legend(loc="upper right")
    ax.set(title=words, xlabel=xlabel, ylabel="Resamples")
    return chart


@styled()
def many_intervals(low: np.ndarray, high: np.ndarray, truth: float) -> Chart:
    """One confidence interval for each simulated sample, with those that miss the truth marked."""
    holds, samples = (low <= truth) & (truth <= high), np.arange(1, len(low) + 1)
    title = f"{holds.sum()} of these {len(low)} confidence intervals contain the true gap"
    chart = Chart(title, height=3.5)
    ax = chart.subplots()
    ax.vlines(samples[holds], low[holds], high[holds], color=SKY, label="contains it")
    ax.vlines(samples[~holds], low[~holds], high[~holds], color=PURPLE, lw=4, label="misses it")
    ax.axhline(truth, color=INK, linewidth=1.5, label="the true gap")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    ax.set(xlabel="Simulated sample", ylabel="Gap, B − A")
    return chart


@styled()
def null_distributions(simulated: Mapping[str, np.ndarray], gaps: pd.DataFrame) -> Chart:
    """For each metric, the mean gaps that equal models would show, beside the measured one."""
    chart = Chart("Would two equal models show a gap as large as ours?", height=3.7)
    axes = chart.subplots(1, len(simulated), squeeze=False)[0]
    for ax, (metric, means) in zip(axes, simulated.items(), strict=True):
        measured = gaps[metric].mean()
        extreme = np.abs(means) >= abs(measured)
        parts, labels = [means[~extreme], means[extreme]], ["nearer to zero", "at least as far"]
        ax.hist(parts, bins=40, stacked=True, color=[SKY, PURPLE], label=labels)
        ax.axvline(measured, color=INK, linestyle="--", label="our measured gap")
        words = f"{extreme.sum():,} of {len(means):,} are at least as far from zero"
        ax.set(title=words, xlabel=f"Mean gap in {metric}")
        ax.locator_params(axis="x", nbins=5)
        chart.alt += f" {metric}: {words}."
    axes[0].set_ylabel("Simulations")
    chart.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return chart


@styled()
def against_a_margin(intervals: Sequence[Interval], margin: float) -> Chart:
    """Confidence intervals of gaps, each with what it shows about zero and about the margin."""
    readings = [_reading(low, high, margin) for low, high in intervals]
    alt = " ".join(
        f"From {low:g} to {high:g}: {reading}."
        for (low, high), reading in zip(intervals, readings, strict=True)
    )
    chart = Chart("Compare a confidence interval with zero, and with the margin", alt, height=3.5)
    ax, places = chart.subplots(), range(len(intervals))
    ax.axvspan(-margin, margin, color=PALE, alpha=0.7, linewidth=0)
    ax.axvline(0, color=GREY, linewidth=1.5)
    ax.hlines(places, *np.transpose(intervals), color=PURPLE, linewidth=6)
    ax.set_yticks(places, [reading.replace(", ", ",\n") for reading in readings])
    ax.set(ylim=(len(intervals) - 0.5, -0.5))
    ax.set_xlabel(f"Gap. The grey band is within the margin of {margin:g}")
    return chart


def _reading(low: float, high: float, margin: float) -> str:
    significance = "not significant" if low <= 0 <= high else "significant"
    if -margin < low and high < margin:
        return f"{significance}, too small to matter"
    if low > margin or high < -margin:
        return f"{significance}, large enough to matter"
    return f"{significance}, may be large enough to matter"
