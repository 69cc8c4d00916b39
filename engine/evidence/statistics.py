"""Means with confidence intervals, and telling a difference from noise."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats

CONFIDENCE = 0.95
_TAIL = (1 + CONFIDENCE) / 2

Outcome = Literal["identical", "noise", "unsure", "real", "too few"]


class Estimate(NamedTuple):
    """With fewer than two values there is no interval, and with none no mean."""

    n: int
    mean: float | None
    low: float | None = None
    high: float | None = None


class Difference(NamedTuple):
    estimate: Estimate
    p: float | None  # the chance of one at least this large, were there none
    outcome: Outcome


def mean_of(values: Floats) -> Estimate:
    """With Student's t interval. NaN is a missing value."""
    from scipy.special import stdtrit

    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(len(values), float(values[0]) if len(values) else None)
    mean, reach = float(values.mean()), float(stdtrit(len(values) - 1, _TAIL)) * _error(values)
    return Estimate(len(values), mean, mean - reach, mean + reach)


def rate_of(values: Floats) -> Estimate:
    """Wilson's interval for wins and losses. Where there are halves, the t interval."""
    from scipy.special import ndtri

    n, mean, low, high = mean_of(values)
    if mean is None:
        return Estimate(n, mean)
    if not np.isin(values, (0, 1)).all():
        return Estimate(n, mean, low and max(low, 0.0), high and min(high, 1.0))
    z = float(ndtri(_TAIL))
    centre = (mean + z * z / (2 * n)) / (1 + z * z / n)
    reach = z * math.sqrt(mean * (1 - mean) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    return Estimate(n, mean, centre - reach if mean else 0.0, centre + reach if mean < 1 else 1.0)


def _error(values: Floats) -> float:
    return float(values.std(ddof=1)) / math.sqrt(len(values))


def differences(pairs: Sequence[tuple[Floats, Floats]]) -> list[Difference]:
    """For each pair of values by seed, the second less the first, by a paired t test.

    Among twenty comparisons one looks real by chance, so "real" must pass Holm's correction for
    them all. What passes only by itself is "unsure".
    """
    found = [_difference(after - before) for before, after in pairs]
    tested = sorted((one.p, at) for at, one in enumerate(found) if one.p is not None)
    for rank, (p, at) in enumerate(tested):
        if p > (1 - CONFIDENCE) / (len(tested) - rank):
            break
        found[at] = found[at]._replace(outcome="real")
    return found


def _difference(gaps: Floats) -> Difference:
    from scipy.special import stdtr

    estimate, known = mean_of(gaps), gaps[~np.isnan(gaps)]
    if len(known) and not known.any():
        return Difference(estimate, None, "identical")
    if estimate.mean is None or len(known) < 2:
        return Difference(estimate, None, "too few")
    if error := _error(known):
        p = 2 * float(stdtr(len(known) - 1, -abs(estimate.mean) / error))
    else:  # The same gap in every seed, for which t has no value: the sign test.
        p = 2.0 ** (1 - len(known))
    return Difference(estimate, p, "unsure" if p < 1 - CONFIDENCE else "noise")


def oddness(table: Floats) -> Floats:
    """For a row of figures for each run, how far each run is from the usual, in deviations."""
    scores = np.zeros(len(table))
    for column in table.T:
        known = ~np.isnan(column)
        if known.any() and (spread := column[known].std()):
            scores[known] += ((column[known] - np.median(column[known])) / spread) ** 2
    return np.sqrt(scores)


def histogram_edges(values: Floats, most: int = 24) -> Floats:
    """Whole numbers get bars of their own."""
    values = values[~np.isnan(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if (values == np.round(values)).all() or high - low <= 1e-9 * abs(high):
        width = max(math.ceil((high - low + 1) / most), 1)
        return low - 0.5 + width * np.arange((high - low) // width + 2)
    return np.linspace(low, high, most + 1)
