"""Noise: it carries by the shortest way round walls, and through open doors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..brain.events import Event
from ..clock import SECOND, next_turn
from .events import HEARD_NOISE, HEARD_STEPS
from .state import Noise
from .vectors import lengths

if TYPE_CHECKING:
    from .arena import Arena

_STRIDE = SECOND // 2  # between footsteps
_ECHOES_KEPT = 64


def make_noises(
    arena: "Arena", worlds: Ints, points: Floats, loudness: Floats, makers: Ints
) -> None:
    """They are heard on the next tick. One made inside a wall comes from its edge."""
    points = arena.navigator.nearest_free(points, worlds=worlds, shut=arena.shut)
    parts = worlds.tolist(), map(tuple, points.tolist()), loudness.tolist(), makers.tolist()
    arena.state.noises += tuple(map(Noise, *parts))


def hear(arena: "Arena") -> None:
    state, finished = arena.state, arena.worlds.finished
    noises = [noise for noise in state.noises if not finished[noise.world]]
    state.noises = tuple(noise for noise in state.noises if finished[noise.world])
    if arena.agents.footsteps.any():
        noises += _footsteps(arena)
    if not noises:
        return
    agents = arena.agents
    heard, rows, volumes = listeners(arena, noises)
    # The loudest comes last, so that it is the one remembered.
    for at in np.lexsort((heard, volumes)).tolist():
        noise, row = noises[heard[at]], rows[at]
        maker = arena.rows_by_id[noise.world, noise.maker]
        is_own_side = noise.kind == "steps" and agents.team[maker] == agents.team[row]
        if row != maker and not is_own_side:
            agents.heard_at[row], agents.heard_where[row] = arena.now, noise.point
            name = (HEARD_STEPS if noise.kind == "steps" else HEARD_NOISE).name
            arena.brains.tell(row, Event(name, number=float(volumes[at]), point=noise.point))


def listeners(arena: "Arena", noises: Sequence[Noise]) -> tuple[Ints, Ints, Floats]:
    """Pairs of a noise's position in the list and a row that hears it, and how loud it is there."""
    agents, state = arena.agents, arena.state
    state.echoes = (*state.echoes, *(n._replace(time=arena.now) for n in noises))[-_ECHOES_KEPT:]
    worlds, points, loudness = (np.array([noise[part] for noise in noises]) for part in range(3))
    heard, ids = (arena.rows_by_id[worlds] >= 0).nonzero()
    rows = arena.rows_by_id[worlds[heard], ids]
    reach = loudness[heard] * agents.hearing[rows]
    near = lengths(agents.position[rows] - points[heard]) < reach
    heard, rows, reach = heard[near], rows[near], reach[near]
    way = arena.navigator.sound_distance(
        points[heard], agents.position[rows], worlds=worlds[heard], shut=arena.shut
    )
    return heard[way < reach], rows[way < reach], (1 - way / reach)[way < reach]


def _footsteps(arena: "Arena") -> list[Noise]:
    a = arena.agents
    rows = np.flatnonzero(arena.live & (a.footsteps > 0) & (a.next_footstep <= arena.now))
    if not len(rows):
        return []
    a.next_footstep[rows] = next_turn(arena.now, _STRIDE, a.id[rows])
    effort = lengths(a.velocity[rows]) / np.maximum(a.top_speed[rows], 1e-9)
    return [
        Noise(int(a.world[row]), tuple(a.position[row].tolist()), loud, int(a.id[row]), "steps")
        for row, loud in zip(rows, (a.footsteps[rows] * effort * effort).tolist(), strict=True)
        if loud > 0
    ]
