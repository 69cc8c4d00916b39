"""A possessed agent. Its chart runs on, but the player has its legs and its aim."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Ints
from ..brain.values import FAR, is_known
from ..table import boxed
from .state import NO_PLAN, READY
from .task import walk
from .vectors import lengths

if TYPE_CHECKING:
    from .arena import Arena

_CARROT = 1e3  # metres ahead of a driven agent, so that it never brakes


def possess(arena: "Arena", rows: Ints) -> None:
    """Take these agents, and let go of any others."""
    agents = arena.agents
    changing = agents.possessed & arena.live
    agents.possessed[changing] = False
    agents.possessed[rows] = changing[rows] = True
    for job, doing in arena.brains.jobs():  # Activities let go now, and start afresh afterwards.
        arena.stop(job, doing[changing[doing]])
        arena.start(job, doing[changing[doing]])
    agents.drive[changing], agents.drive_to[changing], agents.drive_aim[changing] = 0, FAR, FAR
    agents.plan[changing], agents.asked_at[changing] = NO_PLAN, -1


def drive(arena: "Arena", rows: Ints) -> None:
    agents = arena.agents
    agents.aiming[rows], agents.aim[rows] = agents.drive_aim[rows] != FAR, agents.drive_aim[rows]
    sent = is_known(agents.drive_to[rows])
    if len(some := rows[sent]):
        ended = walk(arena, some, agents.drive_to[some], agents.top_speed[some], 0.1, True, True)
        agents.drive_to[some[ended.arrived | ended.blocked]] = FAR
    rows = rows[~sent]
    push = lengths(agents.drive[rows])
    agents.going[rows], agents.pace[rows] = push > 0, agents.top_speed[rows] * np.minimum(push, 1)
    agents.corner[rows] = agents.position[rows] + agents.drive[rows] * _CARROT
    agents.plan[rows], agents.asked_at[rows], agents.path[rows] = READY, -1, boxed(())
    agents.goal[rows], agents.beyond[rows], agents.stop_short[rows] = FAR, 0.0, -1.0
