"""The inner loop of seeing: who is in whose cones."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..kernel import kernel

PERIPHERAL_STRENGTH = 0.5
FARTHEST_STRENGTH = 0.2  # at the very end of a cone


class Eyes(NamedTuple):
    """Columns of the agents' table."""

    facing: Floats
    sight_range: Floats
    half_angle: Floats
    lose_range: Floats
    peripheral_range: Floats
    peripheral_half_angle: Floats
    dark_sight: Floats
    known: Ints
    in_view: Bools


@kernel
def _bucket(world: int, column: int, row: int, mask: int) -> int:
    return (world * 83_492_791 + column * 73_856_093 + row * 19_349_663) & mask


@kernel
def _least_cosine(half_angle: float) -> float:
    return math.cos(half_angle) if half_angle < math.pi else -2.0


@kernel
def in_cones(
    lookers: Ints,
    present: Bools,
    world: Ints,
    ids: Ints,
    position: Floats,
    light: Floats,
    eyes: Eyes,
) -> tuple[Ints, Floats]:
    """Pairs of a looker and an agent in its cones, in the order of the lookers; and how plainly
    each would be seen, from 0 to 1. Agents are found through a hash of grid cells."""
    (
        facing,
        sight_range,
        half_angle,
        lose_range,
        side_range,
        side_angle,
        dark_sight,
        known,
        in_view,
    ) = eyes
    side, mask = 1e-3, 15
    for me in lookers:
        side = max(side, sight_range[me], lose_range[me], side_range[me])
    while mask < 2 * len(present):
        mask = 2 * mask + 1
    cells = np.floor(position / side).astype(np.int64)
    first, following = np.full(mask + 1, -1), np.empty(len(present), np.int64)
    for other in range(len(present)):
        if present[other]:
            bucket = _bucket(world[other], cells[other, 0], cells[other, 1], mask)
            first[bucket], following[other] = other, first[bucket]
    pairs, strengths, count = np.empty((0, 2), np.int64), np.empty(0), 0
    for me in lookers:
        if len(pairs) < count + len(present):
            pairs = np.concatenate((pairs, np.empty((count + 2 * len(present), 2), np.int64)))
            strengths = np.concatenate((strengths, np.empty(count + 2 * len(present))))
        ahead_x, ahead_y = math.cos(facing[me]), math.sin(facing[me])
        front, sideways = _least_cosine(half_angle[me]), _least_cosine(side_angle[me])
        keeps = max(sight_range[me], lose_range[me]) if sight_range[me] > 0 else 0.0
        for near in range(9 if max(keeps, side_range[me]) > 0 else 0):
            column, row = cells[me, 0] + near % 3 - 1, cells[me, 1] + near // 3 - 1
            link = first[_bucket(world[me], column, row, mask)]
            while link >= 0:
                other, link = link, following[link]
                here = cells[other, 0] == column and cells[other, 1] == row
                if not here or world[other] != world[me] or other == me:
                    continue
                x, y = position[other, 0] - position[me, 0], position[other, 1] - position[me, 1]
                distance, forward = math.sqrt(x * x + y * y), x * ahead_x + y * ahead_y
                lit, strength = dark_sight[me] + (1 - dark_sight[me]) * light[other], 0.0
                if forward >= front * distance and distance < keeps * lit:
                    gains = distance < sight_range[me] * lit
                    for place in range(0 if gains else known.shape[1]):
                        gains |= known[me, place] == ids[other] and in_view[me, place]
                    if gains:
                        strength = 1 - (1 - FARTHEST_STRENGTH) * distance / (keeps * lit)
                if (
                    strength == 0
                    and forward >= sideways * distance
                    and distance < side_range[me] * lit
                ):
                    strength = 1 - (1 - FARTHEST_STRENGTH) * distance / (side_range[me] * lit)
                    strength *= PERIPHERAL_STRENGTH
                if strength > 0:
                    pairs[count, 0], pairs[count, 1], strengths[count] = me, other, strength * lit
                    count += 1
    return pairs[:count], strengths[:count]
