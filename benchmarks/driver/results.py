"""Ratios of times, and the table that shows them."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Result:
    name: str
    group: str
    ours: float
    baseline: float
    ratio: float
    low: float
    high: float
    unit: str = "s"


def compare(
    name: str,
    group: str,
    ours: Sequence[float],
    baseline: Sequence[float],
    unit: str = "s",
) -> Result:
    """Samples of equal index were taken one after the other, so noise largely cancels in each pair."""
    low, ratio, high = statistics.quantiles(
        a / b for a, b in zip(ours, baseline, strict=True)
    )
    medians = statistics.median(ours), statistics.median(baseline)
    return Result(name, group, *medians, ratio, low, high, unit)


def amount(value: float, unit: str) -> str:
    for prefix, scale in (("M", 1e6), ("", 1.0), ("m", 1e-3), ("u", 1e-6)):
        if value >= scale:
            return f"{value / scale:.1f} {prefix}{unit}"
    return f"{value * 1e9:.0f} n{unit}"


HEADING = f"{'benchmark':<24}{'Hipspire':>11}{'baseline':>11}{'ratio':>8}   quartiles"


def row(result: Result) -> str:
    ours, baseline = (
        amount(result.ours, result.unit),
        amount(result.baseline, result.unit),
    )
    return (
        f"{result.name:<24}{ours:>11}{baseline:>11}{result.ratio:>8.3f}"
        f"   {result.low:.2f} to {result.high:.2f}"
    )


def mean_of_kernels(results: Iterable[Result]) -> float | None:
    ratios = [result.ratio for result in results if result.group == "kernels"]
    return statistics.geometric_mean(ratios) if ratios else None
