"""Utility scoring in plain Python, straight from its definition. It shares no code with ours."""

import math
from itertools import pairwise


def height(curve, x):
    y = _clamped(curve, x)
    if curve.exact_ends:
        low, high = sorted((_clamped(curve, 0.0), _clamped(curve, 1.0)))
        if high - low > 1e-6:
            return min(max((y - low) / (high - low), 0.0), 1.0)
    return y


def _clamped(curve, x):
    kind, m, k, c, b = curve.kind, curve.slope, curve.exponent, curve.x_shift, curve.y_shift
    if kind == "linear":
        y = m * (x - c) + b
    elif kind == "polynomial":
        base = (1 - x if curve.mirrored else x) - c
        y = m * (0.0 if base < 0 and k != int(k) else base**k) + b
    elif kind == "logistic":
        y = m / (1 + math.exp(-10 * k * (x - 0.5 - c))) + b
    elif kind == "logit":
        u = x - c
        if 0 < u < 1:
            y = m * math.log(u / (1 - u)) / 5 + 0.5 + b
        else:
            y = math.copysign(math.inf, m * (u - 0.5)) if m else 0.5 + b
    elif kind == "normal":
        y = m * math.exp(-30 * k * (x - c - 0.5) ** 2) + b
    elif kind == "sine":
        y = 0.5 * m * math.sin(2 * math.pi * (x - c)) + 0.5 + b
    elif kind == "step":
        y = b + (m if x - c >= 0.5 else 0.0)
    else:
        y = _through(sorted(curve.points) or [(0.0, 0.0), (1.0, 1.0)], curve.smooth, x)
    return 0.0 if y < 0 else 1.0 if y > 1 else y


def _through(points, smooth, x):
    if x <= points[0][0] or x >= points[-1][0]:
        return points[0][1] if x <= points[0][0] else points[-1][1]
    n = max(n for n, (px, _) in enumerate(points) if px <= x)
    (x0, y0), (x1, y1) = points[n : n + 2]
    t = (x - x0) / (x1 - x0)
    if not smooth:
        return y0 + t * (y1 - y0)
    slopes = [(q[1] - p[1]) / (q[0] - p[0]) for p, q in pairwise(points)]
    inner = [2 / (1 / a + 1 / b) if a * b > 0 else 0.0 for a, b in pairwise(slopes)]
    d0, d1 = ((x1 - x0) * d for d in [slopes[0], *inner, slopes[-1]][n : n + 2])
    return (1 - t) ** 2 * ((1 + 2 * t) * y0 + t * d0) + t**2 * ((3 - 2 * t) * y1 + (t - 1) * d1)


def score(option, inputs, compensation):
    """An option's score, given the value of each consideration's input."""
    total, make_up = option.weight, 1 - 1 / (len(inputs) or 1)
    for consideration, value in zip(option.considerations, inputs, strict=True):
        x = (value - consideration.low) / (consideration.high - consideration.low)
        y = height(consideration.curve, 0.0 if x < 0 else 1.0 if x > 1 else x)
        total *= y + (1 - y) * make_up * y if compensation else y
    return total
