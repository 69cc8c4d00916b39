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
    backwards: bool,
) -> float:
    """One Bellman update of every state. Returns the largest change. `new` may be `old`.

    The matrix has a row for each action in each state, a state's actions together. Its indices
    are unsigned, which spares the test for negative ones at every look-up.
    """
    actions, largest = len(rewards) // len(old), 0.0
    one = np.uint64(1)
    for number in range(len(old)):
        state = np.uint64(len(old) - 1 - number if backwards else number)
        row = state * np.uint64(actions)
        entry = np.uint64(starts[row])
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
        largest = max(largest, abs(best - old[state]))
        new[state], policy[state] = best, choice
    return largest
