"""The inner loops of scoring and selection.

They are plain Python, which `kernels` compiles. One what-if is quick enough without that, and
so need not wait for numba.
"""

import math

import numpy as np

from ....model.curves import FLAT, POINTS, formula, through
from ...arrays import Floats, Ints

# The columns of a table of settings.
LOW, HIGH, SLOPE, EXPONENT, X_SHIFT, Y_SHIFT, KIND, BACKWARDS, EXACT, FIRST, LAST = range(11)


def weigh(
    settings: Floats,
    knots: Floats,
    rows: Ints,
    owner: Ints,
    raw: Floats,
    per_target: bool,
    make_up: float,
    score: Floats,
    detail: Floats,
) -> None:
    """Multiply one consideration into the candidates' scores.

    `settings` has one row for all, or one for each agent. `raw` has a value for each candidate,
    or else for each owner. If `detail` has rows, they get the steps from input to factor.
    """
    start = 0
    while start < len(score):
        stop, own = len(score), 0
        if len(settings) > 1:
            stop, own = start + 1, rows[owner[start]]
            while stop < len(score) and rows[owner[stop]] == own:
                stop += 1
        low, span = settings[own, LOW], settings[own, HIGH] - settings[own, LOW]
        m, k = settings[own, SLOPE], settings[own, EXPONENT]
        c, b = settings[own, X_SHIFT], settings[own, Y_SHIFT]
        kind, backwards = int(settings[own, KIND]), settings[own, BACKWARDS] != 0
        first, last = int(settings[own, FIRST]), int(settings[own, LAST])
        bottom, height = 0.0, 1.0
        if settings[own, EXACT]:
            if kind == POINTS:
                left, right = through(knots, first, last, 0.0), through(knots, first, last, 1.0)
            else:
                left, right = formula(kind, m, k, c, b, 0.0), formula(kind, m, k, c, b, 1.0)
            left, right = clamped(left), clamped(right)
            if abs(right - left) > FLAT:
                bottom, height = min(left, right), abs(right - left)
        seen, x, y, factor = math.nan, 0.0, 0.0, 0.0
        for i in range(start, stop):
            value = raw[i] if per_target else raw[owner[i]]
            if value != seen:
                seen = value
                x = clamped((value - low) / span) if span else 1.0 * (value >= low)
                if kind == POINTS:
                    y = clamped(through(knots, first, last, x))
                else:
                    y = clamped(formula(kind, m, k, c, b, 1 - x if backwards else x))
                if height != 1:
                    y = clamped((y - bottom) / height)
                factor = y + (1 - y) * make_up * y
            score[i] *= factor
            if len(detail):
                detail[i, 0], detail[i, 1], detail[i, 2] = x, y, factor
        start = stop


def clamped(value: float) -> float:
    """An input that was never measured is NaN, and counts as 0."""
    value = value if value > 0 else 0.0
    return value if value < 1 else 1.0


def select(
    size: int, owner: Ints, rank: Ints, score: Floats, fraction: float, draws: Floats
) -> Ints:
    """Each owner's winning candidate, or -1.

    Of the top rank that scores at all: with no draws the highest, the first of equals; else one
    in proportion to its score, among those with at least `fraction` of the highest.
    """
    winner = np.full(size, -1)
    top_rank, top = np.full(size, -(2**62)), np.zeros(size)
    for i in range(len(owner)):
        one = owner[i]
        if (
            score[i] > top[one]
            if rank[i] == top_rank[one]
            else rank[i] > top_rank[one] and score[i] > 0
        ):
            winner[one], top_rank[one], top[one] = i, rank[i], score[i]
    if len(draws) == 0:
        return winner
    shares, totals = np.zeros(len(owner)), np.zeros(size)
    for i in range(len(owner)):
        if rank[i] == top_rank[owner[i]] and score[i] >= fraction * top[owner[i]]:
            shares[i] = score[i]
            totals[owner[i]] += score[i]
    remaining = draws * totals
    for i in range(len(owner)):
        if shares[i] > 0 and remaining[owner[i]] >= 0:
            winner[owner[i]] = i
            remaining[owner[i]] -= shares[i]
    return winner
