"""The sense phase: agents whose turn it is look round, and their brains hear of what changed."""

import numpy as np

from ..arrays import Ints
from ..brain.events import Event
from ..clock import next_turn
from .arena import Arena
from .daylight import light_at
from .events import LOST_ALLY, LOST_ENEMY, SEEN_ALLY, SEEN_ENEMY
from .hearing import hear
from .recollection import SEEN, Minds, update_minds
from .sight import Eyes, in_cones

_EVENTS = ((SEEN_ENEMY, SEEN_ALLY), (LOST_ENEMY, LOST_ALLY))


def sense(arena: Arena) -> None:
    look(arena)
    hear(arena)


def look(arena: Arena) -> None:
    a, now = arena.agents, arena.now
    lookers = np.flatnonzero(arena.live & (a.next_look <= now))
    if not len(lookers):
        return
    a.next_look[lookers] = next_turn(now, a.sight_period[lookers], a.id[lookers])
    eyes = Eyes(*(getattr(a, name) for name in Eyes._fields))
    light = light_at(arena, a.position)
    pairs, strengths = in_cones(lookers, a.alive, a.world, a.id, a.position, light, eyes)
    if len(pairs):
        seers, others = pairs[:, 0], pairs[:, 1]
        clear = arena.navigator.visible(
            a.position[seers], a.position[others], worlds=a.world[seers], shut=arena.shut
        )
        pairs, strengths = pairs[clear], strengths[clear]
    minds = Minds(*(getattr(a, name) for name in Minds._fields))
    changes = update_minds(lookers, pairs, strengths, now, arena.rows_by_id, minds)
    if len(changes):
        _announce(arena, changes)


def _announce(arena: Arena, changes: Ints) -> None:
    rows, kinds, subjects, allied = changes.T
    np.add.at(arena.agents.sightings, rows[(kinds == SEEN) & (allied == 0)], 1)
    points = arena.believed_positions(rows, subjects).tolist()
    for (row, kind, subject, is_ally), (x, y) in zip(changes.tolist(), points, strict=True):
        arena.brains.tell(row, Event(_EVENTS[kind][is_ally].name, point=(x, y), subject=subject))
