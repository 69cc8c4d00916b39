"""The steps of one tick, in order, under the names that the profiler shows."""

from collections.abc import Callable

from .arena.act import act
from .arena.arena import Arena
from .arena.combat.firing import fire
from .arena.combat.wounds import settle_wounds
from .arena.find_paths import find_paths
from .arena.groups.phase import settle_groups
from .arena.influence.update import update_influence
from .arena.move import move
from .arena.outcomes import end_runs, measure
from .arena.resolve import resolve
from .arena.sense import sense
from .arena.steer import avoid, steer
from .schedule import follow_schedule

PHASES: dict[str, Callable[[Arena], None]] = {
    "sense": sense,
    "deliver": lambda arena: arena.brains.deliver(),
    "step charts": lambda arena: arena.brains.step_charts(),
    "decide": lambda arena: arena.brains.decide(),
    "act": act,
    "fire": fire,
    "find paths": find_paths,
    "steer": steer,
    "avoid": avoid,
    "move": move,
    "resolve": resolve,
    "wounds": settle_wounds,
    "groups": settle_groups,
    "influence": update_influence,
    "measure": measure,
    "watch": Arena.call_watchers,
    "end runs": end_runs,
    "follow schedule": follow_schedule,
}
