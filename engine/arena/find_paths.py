"""The path phase: searches under each world's budget, and moving on from corner to corner."""

import math
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brain.values import FAR
from ..navigation.paths import DEFERRED, FOUND
from .arena import Arena
from .legs import CLOSE_ENOUGH
from .state import BLOCKED, READY, WAITING
from .vectors import lengths

_RECHECK_TICKS = 16  # how often an agent makes sure that nothing has come between it and its corner
_GOAL_SLACK = 1.5  # A goal this many radii from where the agent fits is by a wall, not in it.

Points = tuple[tuple[float, float], ...]


def find_paths(arena: Arena) -> None:
    _follow(arena)
    _search(arena)


def replan(arena: Arena, rows: Ints) -> None:
    """The ground has changed under these agents' paths."""
    agents = arena.agents
    rows = rows[(agents.plan[rows] >= READY) & (agents.asked_at[rows] < 0)]
    agents.asked_at[rows] = arena.state.tick
    agents.plan[rows[agents.plan[rows] == BLOCKED]] = WAITING


def _search(arena: Arena) -> None:
    agents, worlds = arena.agents, arena.worlds
    allowance = arena.things.map.navigation.budget
    budget = allowance - worlds.path_debt
    rows = np.flatnonzero(agents.going & (agents.asked_at >= 0) & arena.live)
    # Longest wait first, so that nobody starves; a run of one size is one call.
    rows = rows[np.lexsort((agents.id[rows], agents.radius[rows], agents.asked_at[rows]))]
    for run in (
        np.split(rows, np.flatnonzero(np.diff(agents.radius[rows])) + 1) if len(rows) else ()
    ):
        if len(run := run[budget[agents.world[run]] > 0]):
            _serve(arena, run, budget)
    worlds.path_debt[:] = np.where(worlds.finished, worlds.path_debt, np.maximum(-budget, 0))


def _serve(arena: Arena, rows: Ints, budget: Ints) -> None:
    agents, navigator = arena.agents, arena.navigator
    ((_, sized),) = arena.by_size(rows)
    goals = agents.goal[rows]
    fitting = navigator.nearest_free(goals, **sized)
    by_a_wall = lengths(fitting - goals) <= _GOAL_SLACK * sized["radius"] + CLOSE_ENOUGH
    goals[by_a_wall] = fitting[by_a_wall]
    starts, or_nearest = agents.position[rows], agents.or_nearest[rows]
    paths = navigator.find(starts, goals, **sized, budget=budget, nearest=or_nearest)
    served = paths.status != DEFERRED
    agents.asked_at[rows[served]] = -1
    agents.plan[rows[served]] = np.where(paths.found[served], READY, BLOCKED)
    agents.paths_found[rows] += paths.found
    for at in np.flatnonzero(paths.status == FOUND).tolist():
        points = tuple(map(tuple, paths.of(at).tolist()))
        _head_along(arena, rows[at], points[1:])


def _head_along(arena: Arena, row: int, points: Points) -> None:
    agents = arena.agents
    agents.corner[row], agents.after[row] = points[0], points[:2][-1]
    agents.path[row] = points[1:]
    agents.beyond[row] = sum(math.dist(*leg) for leg in pairwise(points))


def _follow(arena: Arena) -> None:
    agents = arena.agents
    rows = np.flatnonzero(agents.going & (agents.plan == READY) & arena.live)
    if not len(rows):
        return
    unsure = rows[(agents.id[rows] + arena.state.tick) % _RECHECK_TICKS == 0]
    unsure = unsure[agents.goal[unsure, 0] != FAR]  # A player steers without a path.
    rows = rows[agents.beyond[rows] > 0]
    while len(rows):  # A fast agent passes several corners of a rounded wall in one tick.
        gaps = lengths(agents.corner[rows] - agents.position[rows])
        near = gaps <= 2 * agents.pace[rows] / arena.rate + agents.radius[rows] + CLOSE_ENOUGH
        rows, gaps = rows[near], gaps[near]
        rows = rows[(gaps <= 1e-9) | _can_walk(arena, rows, agents.after[rows])]
        for row in rows.tolist():
            _head_along(arena, row, agents.path[row])
        rows = rows[agents.beyond[rows] > 0]
    if len(unsure):
        replan(arena, unsure[~_can_walk(arena, unsure, agents.corner[unsure])])


def _can_walk(arena: Arena, rows: Ints, points: Floats) -> Bools:
    clear = np.zeros(len(rows), np.bool_)
    for at, sized in arena.by_size(rows):
        clear[at] = arena.navigator.walkable(arena.agents.position[rows[at]], points[at], **sized)
    return clear
