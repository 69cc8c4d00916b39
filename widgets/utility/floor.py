"""An agent's inputs at every spot of the arena's floor."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np
import shapely

from ...engine.arrays import Bools, Floats
from ...engine.brain.utility.what_if import Judge
from ...model.geometry import HORIZON, free_space, polygon_of
from ...model.maps import Map
from .probe import Thinker

MOST_CELLS, FEWEST_CELLS = 8000, 100
WORK = 1_500_000  # cheap inputs for one floor; a decider with many targets gets larger cells
DEAR = 25  # cheap inputs that a dear one counts as
MARGIN = 5.0  # metres round what stands on an open plane


@dataclass(frozen=True)
class Floor:
    """Measured once, and scored again at each move of a curve."""

    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    free: Bools  # by row and column
    judge: Judge  # of the free cells
    stale_at: float  # by the wall clock: dear inputs must not take over the window

    @staticmethod
    def of(thinker: Thinker, level: Map, agents: Floats, hurried: bool) -> "Floor":
        began, space = perf_counter(), free_space(level)
        left, top, right, bottom = _bounds(level, space, agents)
        cell = max(
            ((right - left) * (bottom - top) / _cells_for(thinker, hurried)) ** 0.5,
            max(right - left, bottom - top) / 400,
        )
        xs, ys = np.meshgrid(np.arange(left, right, cell), np.arange(top, bottom, cell))
        free = shapely.contains_xy(space, xs + cell / 2, ys + cell / 2)
        spots = np.column_stack([xs[free], ys[free]]) + cell / 2
        measured = thinker.decider.measure(np.full(len(spots), thinker.row), spots)
        bounds = left, top, left + free.shape[1] * cell, top + free.shape[0] * cell
        now = perf_counter()
        return Floor(
            bounds, free, Judge(measured, len(spots)), now + min(max(0.2, 8 * (now - began)), 5)
        )


def _cells_for(thinker: Thinker, hurried: bool) -> int:
    """Fewer while the run plays, or it would stutter at each measuring."""
    found = thinker.decider.measure(np.array([thinker.row]))
    work = sum(
        len(some.owner) * (1 + len(asking.cheap) + DEAR * len(asking.dear))
        for asking, some in zip(thinker.decider.asking, found, strict=True)
    )
    return min(max(WORK // max(work * (6 if hurried else 1), 1), FEWEST_CELLS), MOST_CELLS)


def _bounds(level: Map, space: shapely.Geometry, agents: Floats) -> list[float]:
    bounds = shapely.bounds(space)
    if not np.abs(bounds).max() < HORIZON / 2:  # An open plane, or no floor left at all.
        shapes = [polygon_of(obstacle) for obstacle in level.obstacles]
        points = shapely.points([*agents, *(waypoint.position for waypoint in level.waypoints)])
        bounds = shapely.total_bounds([*shapes, *points]) + np.array([-1, -1, 1, 1]) * MARGIN
    return [float(bound) for bound in bounds]
