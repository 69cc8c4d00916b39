"""The inner loops of scoring and selection."""

import numpy as np

from ....model.curves import FLAT, formula
from ...arrays import Floats, Ints
from ...kernel import kernel

_formula = kernel(formula)


@kernel
def _clamped(kind: int, settings: Floats, x: float) -> float:
    return min(max(_formula(kind, settings[0], settings[1], settings[2], settings[3], x), 0.0), 1.0)


@kernel
def respond(kind: int, settings: Floats, exact_ends: bool, xs: Floats) -> Floats:
    """A curve's heights. `settings` has one row for all, or one for each x."""
    ys = np.empty(len(xs))
    for i in range(len(xs)):
        own = settings[i if len(settings) > 1 else 0]
        y = _clamped(kind, own, xs[i])
        if exact_ends:
            left, right = _clamped(kind, own, 0.0), _clamped(kind, own, 1.0)
            if abs(right - left) > FLAT:
                y = min(max((y - min(left, right)) / abs(right - left), 0.0), 1.0)
        ys[i] = y
    return ys


@kernel
def select(
    size: int, owner: Ints, rank: Ints, score: Floats, fraction: float, draws: Floats
) -> Ints:
    """Each owner's winning candidate, or -1.

    Of the top rank that scores at all: with no draws the highest, the first of equals; else one
    in proportion to its score, among those with at least `fraction` of the highest.
    """
    winner = np.full(size, -1)
    for i in range(len(owner)):
        best = winner[owner[i]]
        if score[i] > 0 and (best < 0 or (rank[i], score[i]) > (rank[best], score[best])):
            winner[owner[i]] = i
    if len(draws) == 0:
        return winner
    shares, totals = np.zeros(len(owner)), np.zeros(size)
    for i in range(len(owner)):
        best = winner[owner[i]]
        if score[i] > 0 and rank[i] == rank[best] and score[i] >= fraction * score[best]:
            shares[i] = score[i]
            totals[owner[i]] += score[i]
    remaining = draws * totals
    for i in range(len(owner)):
        if shares[i] > 0 and remaining[owner[i]] >= 0:
            winner[owner[i]] = i
            remaining[owner[i]] -= shares[i]
    return winner
