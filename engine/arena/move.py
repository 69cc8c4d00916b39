"""The move phase: agents advance, and slide along whatever is in the way."""

import numpy as np

from ..arrays import Ints
from .arena import Arena
from .vectors import lengths


def move(arena: Arena) -> None:
    agents = arena.agents
    moving = np.flatnonzero(arena.live & (lengths(agents.velocity) > 0))
    for at, sized in arena.by_size(moving):
        rows = moving[at]
        starts, steps = agents.position[rows], agents.velocity[rows] / arena.rate
        ends = arena.navigator.slide(starts, steps, **sized)
        moved = ends - starts
        agents.position[rows] = ends
        agents.travelled[rows] += lengths(moved)
        stopped_short = lengths(moved) < 0.999 * lengths(steps)
        agents.velocity[rows[stopped_short]] = moved[stopped_short] * arena.rate


def free_from_walls(arena: Arena, rows: Ints) -> Ints:
    """Put agents where they fit. Returns those that had to be moved."""
    before = arena.agents.position[rows]
    for at, sized in arena.by_size(rows):
        arena.agents.position[rows[at]] = arena.navigator.nearest_free(before[at], **sized)
    moved: Ints = rows[(arena.agents.position[rows] != before).any(axis=1)]
    return moved
