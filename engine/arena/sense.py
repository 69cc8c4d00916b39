"""The sense phase: agents whose turn it is look round, and their brains hear of what changed."""

import numpy as np

from ..arrays import Ints
from ..brain.events import Event
from ..clock import next_turn
from .arena import Arena
from .events import LOST_ALLY, LOST_ENEMY, SEEN_ALLY, SEEN_ENEMY
from .sight import SEEN, in_cones, update_minds

_EVENTS = ((SEEN_ENEMY, SEEN_ALLY), (LOST_ENEMY, LOST_ALLY))


def sense(arena: Arena) -> None:
    a, now = arena.agents, arena.now
    lookers = np.flatnonzero(arena.live & (a.next_look <= now))
    if not len(lookers):
        return
    a.next_look[lookers] = next_turn(now, a.sight_period[lookers], a.id[lookers])
    pairs = in_cones(lookers, a.alive, a.world, a.position, a.facing, a.sight_range, a.half_angle)
    if len(pairs):
        eyes, others = pairs[:, 0], pairs[:, 1]
        clear = arena.navigator.visible(
            a.position[eyes], a.position[others], worlds=a.world[eyes], shut=arena.shut
        )
        pairs = pairs[clear]
    who = (arena.rows_by_id, a.world, a.id, a.team, a.position, a.memory_span)
    changes = update_minds(lookers, pairs, now, *who, a.known, a.in_view, a.seen_at, a.seen_where)
    if len(changes):
        _announce(arena, changes)


def _announce(arena: Arena, changes: Ints) -> None:
    rows, kinds, subjects, allied = changes.T
    np.add.at(arena.agents.sightings, rows[(kinds == SEEN) & (allied == 0)], 1)
    points = arena.believed_positions(rows, subjects).tolist()
    for (row, kind, subject, is_ally), (x, y) in zip(changes.tolist(), points, strict=True):
        arena.brains.tell(row, Event(_EVENTS[kind][is_ally].name, point=(x, y), subject=subject))
