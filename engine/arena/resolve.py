"""The resolve phase: what follows from this tick's deeds. Doors swing, zones notice, runs end."""

import numpy as np

from ..arrays import Ints
from ..brain.events import Event
from ..brain.values import thing
from ..clock import microseconds
from ..table import Field
from .arena import Arena
from .events import ZONE_ENTERED, ZONE_LEFT
from .find_paths import replan
from .move import free_from_walls
from .state import door_field
from .things import covers

_TIE_BREAK = 1  # keys the draw that orders agents who work one door in one tick


def resolve(arena: Arena) -> None:
    if arena.things.map.doors:
        _work_doors(arena)
    _watch_zones(arena)
    end_runs(arena)


def set_door(arena: Arena, worlds: Ints, door_id: str, state: int) -> None:
    was_shut = arena.shut
    arena.worlds[door_field(door_id)][worlds] = state
    arena.refresh(arena.things.map)
    affected = np.flatnonzero(arena.live & (arena.shut != was_shut).any(axis=1)[arena.agents.world])
    free_from_walls(arena, affected)
    replan(arena, affected)


def end_runs(arena: Arena) -> None:
    over = arena.time_limit > 0 and microseconds(arena.time_limit) <= arena.now
    if (arena.worlds.finished != over).any():
        arena.worlds.finished[:] = over
        arena.refresh(arena.things.map)


def _work_doors(arena: Arena) -> None:
    agents = arena.agents
    rows = np.flatnonzero(agents.door_in_hand >= 0)
    if len(rows):
        for row in rows[np.argsort(arena.brains.mind.draw(rows, _TIE_BREAK))].tolist():
            door = arena.things.map.doors[agents.door_in_hand[row]]
            set_door(arena, agents.world[[row]], door.id, agents.door_wanted[row])
        agents.door_in_hand[rows] = -1


def _watch_zones(arena: Arena) -> None:
    for zone in (zone for zone in arena.things.map.zones if zone.trigger):
        was_inside = arena.agents[Field(f"inside {zone.id}", False)]
        crossed = (covers(zone, arena.agents.position) != was_inside) & arena.live
        was_inside ^= crossed
        for row in np.flatnonzero(crossed).tolist():
            name = (ZONE_ENTERED if was_inside[row] else ZONE_LEFT).name
            arena.brains.tell(row, Event(name, text=zone.name, subject=thing(zone.id)))
