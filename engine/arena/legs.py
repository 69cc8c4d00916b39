"""The inner loops of walking: asking for a path, and steering along it."""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brain.values import FAR
from ..kernel import kernel
from .state import BLOCKED, NO_PLAN, READY, WAITING

CLOSE_ENOUGH = 1e-3  # metres; this near a point is on it
_DRIFT = 0.1  # A goal that has moved by this share of the distance to it needs a new path.
_SLOWEST_CORNER = 0.25  # of the pace
_BRAKING = 0.8  # of the acceleration; the rest is left for correcting the course


@kernel
def _distance(a: Floats, b: Floats) -> float:
    x, y = a[0] - b[0], a[1] - b[1]
    return math.sqrt(x * x + y * y)


@kernel
def head_for(
    rows: Ints,
    goals: Floats,
    speeds: Floats,
    within: Floats,
    tick: int,
    position: Floats,
    top_speed: Floats,
    going: Bools,
    pace: Floats,
    plan: Ints,
    goal: Floats,
    asked_at: Ints,
    corner: Floats,
    beyond: Floats,
) -> tuple[Bools, Bools]:
    """Note where agents want to go. Returns where they have arrived, and where there is no way."""
    arrived, blocked = np.zeros(len(rows), np.bool_), np.zeros(len(rows), np.bool_)
    for i in range(len(rows)):
        me = rows[i]
        if max(abs(goals[i, 0]), abs(goals[i, 1])) >= FAR / 2:
            blocked[i] = True
            continue
        going[me], pace[me] = True, min(max(speeds[i], 0.0), top_speed[me])
        drift = _distance(goals[i], goal[me])
        if plan[me] == NO_PLAN or drift > _DRIFT * _distance(goals[i], position[me]):
            goal[me, 0], goal[me, 1] = goals[i, 0], goals[i, 1]
            asked_at[me] = tick if asked_at[me] < 0 else asked_at[me]
            plan[me] = READY if plan[me] == READY else WAITING  # An old path serves meanwhile.
        elif asked_at[me] < 0:
            blocked[i] = plan[me] == BLOCKED
            # Measured along the path, so that nobody arrives through a thin wall.
            left = _distance(position[me], corner[me]) + beyond[me]
            arrived[i] = plan[me] == READY and left <= within[i] + CLOSE_ENOUGH
    return arrived, blocked


@kernel
def _turn(facing: float, wanted: float) -> float:
    return (wanted - facing + math.pi) % (2 * math.pi) - math.pi


@kernel
def _stoppable(distance: float, final: float, acceleration: float, dt: float) -> float:
    """The speed from which `final` can be reached within the distance, a tick at a time."""
    lag = _BRAKING * acceleration * dt / 2
    return math.sqrt(lag * lag + final * final + 2 * _BRAKING * acceleration * distance) - lag


@kernel
def steer_rows(
    live: Bools,
    dt: float,
    position: Floats,
    velocity: Floats,
    facing: Floats,
    acceleration: Floats,
    turn_rate: Floats,
    going: Bools,
    pace: Floats,
    stop_short: Floats,
    aiming: Bools,
    aim: Floats,
    plan: Ints,
    corner: Floats,
    after: Floats,
    beyond: Floats,
) -> None:
    for me in range(len(live)):
        if not live[me]:
            continue
        x, y = corner[me, 0] - position[me, 0], corner[me, 1] - position[me, 1]
        gap, speed, heading = math.sqrt(x * x + y * y), 0.0, facing[me]
        if going[me] and plan[me] == READY and gap > 1e-9:
            x, y, speed, heading = x / gap, y / gap, min(pace[me], gap / dt), math.atan2(y, x)
            if stop_short[me] >= 0:
                left = max(gap + beyond[me] - stop_short[me], 0.0)
                speed = min(speed, left / dt, _stoppable(left, 0.0, acceleration[me], dt))
            if beyond[me] > 0:
                onward_x, onward_y = after[me, 0] - corner[me, 0], after[me, 1] - corner[me, 1]
                straight = (x * onward_x + y * onward_y) / max(
                    _distance(after[me], corner[me]), 1e-9
                )
                final = pace[me] * max(straight, _SLOWEST_CORNER)
                speed = min(speed, max(final, _stoppable(gap, final, acceleration[me], dt)))
        most = turn_rate[me] * dt
        turn = _turn(facing[me], aim[me] if aiming[me] else heading)
        if turn != 0:
            facing[me] = _turn(0.0, facing[me] + min(max(turn, -most), most))
        if not aiming[me]:  # It walks the way that it faces, so it slows down to turn.
            speed *= max(math.cos(_turn(facing[me], heading)), 0.0)
        push_x, push_y = x * speed - velocity[me, 0], y * speed - velocity[me, 1]
        push = math.sqrt(push_x * push_x + push_y * push_y)
        share = min(1.0, acceleration[me] * dt / push) if push > 0 else 0.0
        velocity[me, 0] += push_x * share
        velocity[me, 1] += push_y * share
