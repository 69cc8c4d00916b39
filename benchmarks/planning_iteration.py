"""Value iteration against pymdptoolbox and a plain scipy loop, and its memory on a million states.

Needs `pip install pymdptoolbox`.
"""

import copy
import statistics
import subprocess
import sys
from time import perf_counter
from unittest import mock

import numpy as np
from scipy import sparse

from mindyard import value_iteration

DISCOUNT, EPSILON, ROUNDS = 0.99, 1e-6, 7


def grid(side):
    """Steps slip to each side with 0.1. The last cell holds the agent, and costs nothing."""
    count = side * side
    y, x = np.divmod(np.arange(count, dtype=np.int32), side)
    ways = [(0, -1), (1, 0), (0, 1), (-1, 0)]
    to = [(y + dy).clip(0, side - 1) * side + (x + dx).clip(0, side - 1) for dx, dy in ways]
    matrices = []
    for way in range(4):
        targets = np.column_stack([to[way], to[way - 1], to[(way + 1) % 4]])
        targets[-1] = count - 1
        parts = np.tile([0.8, 0.1, 0.1], count), targets.ravel(), np.arange(count + 1) * 3
        matrices.append(sparse.csr_matrix(parts, (count, count)))
        matrices[-1].sum_duplicates()
    return matrices, np.append(np.full(count - 1, -0.04), 0)


def scipy_loop(matrices, rewards):
    stacked, utilities = sparse.vstack(matrices, format="csr"), np.zeros(len(rewards))
    while True:
        ahead = (stacked @ utilities).reshape(len(matrices), -1)
        before, utilities = utilities, rewards + DISCOUNT * ahead.max(axis=0)
        if np.abs(utilities - before).max() < EPSILON * (1 - DISCOUNT) / DISCOUNT:
            return utilities, ahead.argmax(axis=0)


def toolbox(matrices, rewards):
    """Ready to run. Its constructor is not timed, so its slow checks are skipped."""
    from mdptoolbox import mdp

    with mock.patch.object(mdp._util, "check"), mock.patch.object(mdp.ValueIteration, "_boundIter"):
        return mdp.ValueIteration(matrices, rewards, DISCOUNT, EPSILON, max_iter=100_000)


def timed(work):
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def compare():
    process = grid(100)
    value_iteration(*grid(2))
    ready, times = toolbox(*process), {"Mindyard": [], "scipy loop": [], "pymdptoolbox": []}
    for _ in range(ROUNDS):
        peer = copy.copy(ready)
        ours, solution = timed(lambda: value_iteration(*process, DISCOUNT, EPSILON))
        plain, (utilities, _) = timed(lambda: scipy_loop(*process))
        for name, seconds in zip(times, (ours, plain, timed(peer.run)[0]), strict=True):
            times[name].append(seconds)
        assert np.abs(solution.utilities - [utilities, peer.V]).max() < 2 * EPSILON
    print(f"100×100 grid, discount {DISCOUNT}, {solution.sweeps} sweeps, one thread")
    for name, seconds in times.items():
        ratios = np.divide(seconds, times["Mindyard"])
        print(
            f"  {name:13} {statistics.median(seconds) * 1000:7.1f} ms"
            f"  ×{np.median(ratios):.2f} ({ratios.min():.2f}–{ratios.max():.2f})"
        )


def million():
    import resource

    process = grid(1000)
    seconds, solution = timed(lambda: value_iteration(*process, 0.95, EPSILON))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(
        f"1,000,000 states, discount 0.95: {solution.sweeps} sweeps in {seconds:.1f} s; "
        f"the whole process peaked at {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["million"]:
        million()
    else:
        compare()
        if sys.platform != "win32":  # It has no `resource`.
            subprocess.run([sys.executable, __file__, "million"], check=True)
