"""The inner loops of seeing: who is in whose cone, and what each agent then has in mind."""

import math

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..kernel import kernel

SEEN, LOST = 0, 1


@kernel
def _bucket(world: int, column: int, row: int, mask: int) -> int:
    return (world * 83_492_791 + column * 73_856_093 + row * 19_349_663) & mask


@kernel
def in_cones(
    lookers: Ints,
    alive: Bools,
    world: Ints,
    position: Floats,
    facing: Floats,
    reach: Floats,
    half_angle: Floats,
) -> Ints:
    """Pairs of a looker and an agent in its cone, as rows, in the order of the lookers."""
    side, mask = max(reach[lookers].max(), 1e-3), 15
    while mask < 2 * len(alive):
        mask = 2 * mask + 1
    cells = np.floor(position / side).astype(np.int64)
    first, following = np.full(mask + 1, -1), np.empty(len(alive), np.int64)
    for other in range(len(alive)):
        if alive[other]:
            bucket = _bucket(world[other], cells[other, 0], cells[other, 1], mask)
            first[bucket], following[other] = other, first[bucket]
    pairs, count = np.empty((64, 2), np.int64), 0
    for me in lookers:
        if len(pairs) < count + len(alive):
            pairs = np.concatenate((pairs, np.empty((count + len(alive), 2), np.int64)))
        ahead_x, ahead_y, least = math.cos(facing[me]), math.sin(facing[me]), -2.0
        if half_angle[me] < math.pi:
            least = math.cos(half_angle[me])
        for near in range(9 if reach[me] > 0 else 0):
            column, row = cells[me, 0] + near % 3 - 1, cells[me, 1] + near // 3 - 1
            other = first[_bucket(world[me], column, row, mask)]
            while other >= 0:
                here = cells[other, 0] == column and cells[other, 1] == row
                if here and world[other] == world[me] and other != me:
                    x, y = (
                        position[other, 0] - position[me, 0],
                        position[other, 1] - position[me, 1],
                    )
                    distance = math.sqrt(x * x + y * y)
                    if distance <= reach[me] and x * ahead_x + y * ahead_y >= least * distance:
                        pairs[count, 0], pairs[count, 1] = me, other
                        count += 1
                other = following[other]
    return pairs[:count]


@kernel
def update_minds(
    lookers: Ints,
    pairs: Ints,
    now: int,
    rows_by_id: Ints,
    world: Ints,
    ids: Ints,
    team: Ints,
    position: Floats,
    span: Ints,
    known: Ints,
    in_view: Bools,
    seen_at: Ints,
    seen_where: Floats,
) -> Ints:
    """Merge what the lookers see into what they remember.

    Returns what changed, as rows of: the looker, SEEN or LOST, the other's id, 1 for an ally.
    With too many to keep, those in view come first, then enemies, then the nearest or latest.
    """
    places = known.shape[1]
    changes, changed = np.empty((len(pairs) + places * len(lookers), 4), np.int64), 0
    most = places + len(ids)
    who, when, where = np.empty(most, np.int64), np.empty(most, np.int64), np.empty((most, 2))
    was, sees, allied = np.empty(most, np.bool_), np.empty(most, np.bool_), np.empty(most, np.bool_)
    pair = 0
    for me in lookers:
        old = 0
        while old < places and known[me, old] >= 0:
            row = rows_by_id[world[me], known[me, old]]
            who[old], when[old], was[old] = known[me, old], seen_at[me, old], in_view[me, old]
            where[old, 0], where[old, 1] = seen_where[me, old, 0], seen_where[me, old, 1]
            sees[old], allied[old] = False, row >= 0 and team[row] == team[me]
            if row < 0:
                when[old] = -(2**61)  # Removed from the run, so forgotten at once.
            old += 1
        count = old
        while pair < len(pairs) and pairs[pair, 0] == me:
            other, at = pairs[pair, 1], 0
            while at < old and who[at] != ids[other]:
                at += 1
            if at == old:
                at, count = count, count + 1
                who[at], was[at], allied[at] = ids[other], False, team[other] == team[me]
            sees[at], when[at] = True, now
            where[at, 0], where[at, 1] = position[other, 0], position[other, 1]
            pair += 1
        if count == 0:
            continue
        order = np.argsort(who[:count])
        keep = sees[order] | (now - when[order] <= span[me])
        if keep.sum() > places:
            x, y = where[order, 0] - position[me, 0], where[order, 1] - position[me, 1]
            gap = np.where(sees[order], np.sqrt(x * x + y * y), (now - when[order]) / 1e6)
            cost = gap / (1 + gap) + allied[order] + 2 * ~sees[order] + 4 * ~keep
            for _ in range(count - places):
                worst = count - 1 - np.argmax(cost[::-1])
                keep[worst], cost[worst] = False, -1.0
        place = 0
        for n in range(count):
            at = order[n]
            if (keep[n] and sees[at]) != was[at]:
                changes[changed, 0], changes[changed, 1] = me, LOST if was[at] else SEEN
                changes[changed, 2], changes[changed, 3] = who[at], allied[at]
                changed += 1
            if keep[n]:
                known[me, place], in_view[me, place], seen_at[me, place] = (
                    who[at],
                    sees[at],
                    when[at],
                )
                seen_where[me, place, 0], seen_where[me, place, 1] = where[at, 0], where[at, 1]
                place += 1
        for unused in range(place, old):
            known[me, unused], in_view[me, unused] = -1, False
    return changes[:changed]
