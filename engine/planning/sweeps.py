"""The inner loop of value iteration."""

from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..kernel import kernel


@kernel
def sweep(
    starts: Any,
    targets: Any,
    chances: Floats,
    rewards: Floats,
    discount: float,
    old: Floats,
    new: Floats,
    policy: Ints,
) -> float:
    """One Bellman update of every state. Returns the largest change.

    The matrix has a row for each action in each state, a state's actions together. Its indices
    are unsigned, which spares the test for negative ones at every look-up.
    """
    actions, largest = len(rewards) // len(old), 0.0
    row, entry, one = np.uint64(0), np.uint64(0), np.uint64(1)
    for state in range(len(old)):
        best, choice = -np.inf, 0
        for action in range(actions):
            ahead, end = 0.0, np.uint64(starts[row + one])
            while entry < end:
                ahead += chances[entry] * old[targets[entry]]
                entry += one
            value = rewards[row] + discount * ahead
            choice = action if value > best else choice
            best = max(best, value)
            row += one
        new[state], policy[state] = best, choice
        largest = max(largest, abs(best - old[state]))
    return largest
