"""The limits that walls and shut doors set on a velocity.

The mesh is that of the agent's size, where the walls have been grown and the agent is a point.
"""

import math

from ..arrays import Bools, Floats, Ints
from ..navigation.compiled import inner
from ..navigation.locate import after, beyond, find_seats
from ..navigation.mesh import WALL, Mesh
from .planes import put

MOST_WALLS = 24  # Beyond these numbers walls go unforeseen, and the move slides along them.
_MOST_TRIANGLES = 64
_TOUCHING = 1e-5  # metres


@inner
def _is_within(ax: float, ay: float, bx: float, by: float, reach: float) -> bool:
    """Whether a segment comes this near to the origin."""
    dx, dy = bx - ax, by - ay
    cross, square = ax * by - ay * bx, dx * dx + dy * dy
    if cross * cross > reach * reach * square:
        return False
    if ax * dx + ay * dy < 0 < bx * dx + by * dy:
        return True
    return min(ax * ax + ay * ay, bx * bx + by * by) <= reach * reach


@inner
def _limit(
    ax: float, ay: float, bx: float, by: float, seconds: float, want_x: float, want_y: float
) -> tuple[float, float, float]:
    """Stopping short of a wall avoids it, as does passing either end: whichever suits best."""
    length = math.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
    x, y = (by - ay) / length, (ax - bx) / length
    most = max(ax * x + ay * y, 0.0) / seconds
    for end_x, end_y, side in ((ax, ay, 1.0), (bx, by, -1.0)):
        away = math.sqrt(end_x * end_x + end_y * end_y)
        if away < _TOUCHING:  # On a corner, the way round it is open.
            return x, y, math.inf
        leg_x, leg_y = -side * end_y / away, side * end_x / away
        if leg_x * want_x + leg_y * want_y < x * want_x + y * want_y - most:
            x, y, most = leg_x, leg_y, 0.0
    return x, y, most


@inner
def wall_limits(
    mesh: Mesh,
    shut: Bools,
    seats: Ints,
    x: float,
    y: float,
    speed: float,
    seconds: float,
    want_x: float,
    want_y: float,
    limits: Floats,
) -> int:
    """Write a limit for each wall that could be reached in the time, and count them."""
    corners, count, index = mesh.corners, 0, 0
    triangles = find_seats(mesh, shut, x, y, seats)
    while index < triangles:
        for side in range(3 * seats[index], 3 * seats[index] + 3):
            ax, ay = corners[side, 0] - x, corners[side, 1] - y
            bx, by = corners[after(side), 0] - x, corners[after(side), 1] - y
            if not _is_within(ax, ay, bx, by, speed * seconds):
                continue
            twin = beyond(mesh, shut, side)
            if twin == WALL:
                if count < MOST_WALLS and ax * by - ay * bx >= 0:
                    nx, ny, most = _limit(ax, ay, bx, by, seconds, want_x, want_y)
                    count = put(limits, count, nx, ny, most)
            elif triangles < _MOST_TRIANGLES:
                known = triangles - 1
                while known >= 0 and seats[known] != twin // 3:
                    known -= 1
                if known < 0:
                    seats[triangles] = twin // 3
                    triangles += 1
        index += 1
    return count
