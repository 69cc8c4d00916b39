"""The arena's running state, as columns. Angles are radians, and times microseconds."""

from dataclasses import dataclass, field

from ..brain.values import FAR, NOBODY
from ..table import Field, Table

KEPT_IN_MIND = 32  # other agents that one agent can see or remember at once

NO_PLAN, WAITING, READY, BLOCKED = range(4)
DOOR_STATES = ("open", "closed", "locked")
OPEN, CLOSED, LOCKED = range(3)


class Agents(Table):
    """The rows are the same as the brains' memory has."""

    world = Field("world", 0, hashed=False)
    id = Field("id", 0)  # counts up in each world, and is never reused
    alive = Field("alive", True)
    placement = Field("placement", "")  # the id of the scenario's agent
    name = Field("name", "", hashed=False)
    archetype = Field("archetype", "")
    team = Field("team", 0)
    home = Field("home", 0.0, (2,))
    route = Field("route", NOBODY)

    radius = Field("radius", 0.0)
    top_speed = Field("top speed", 0.0)
    acceleration = Field("acceleration", 0.0)
    turn_rate = Field("turn rate", 0.0)
    position = Field("position", 0.0, (2,))
    velocity = Field("velocity", 0.0, (2,))
    facing = Field("facing", 0.0)
    travelled = Field("travelled", 0.0)

    # What activities ask for. It lapses each tick, so a cancelled one leaves nothing behind.
    going = Field("going", False)
    pace = Field("pace", 0.0)
    stop_short = Field("stop short", 0.0)  # brake for this distance from the goal; below 0, never
    aiming = Field("aiming", False)
    aim = Field("aim", 0.0)
    door_in_hand = Field("door in hand", -1)  # its position among the map's doors
    door_wanted = Field("door wanted", OPEN)

    plan = Field("plan", NO_PLAN)
    goal = Field("goal", FAR, (2,))
    or_nearest = Field("or nearest", False)
    asked_at = Field("asked at", -1)  # the tick since which it waits for a path; -1 if it does not
    path = Field("path", ())  # the points that follow `corner`
    corner = Field("corner", 0.0, (2,))  # the point that it heads for
    after = Field("after", 0.0, (2,))  # the one after that
    beyond = Field("beyond", 0.0)  # the length of the path after `corner`
    paths_found = Field("paths found", 0)

    sight_range = Field("sight range", 0.0)
    half_angle = Field("half angle", 0.0)
    sight_period = Field("sight period", 0)
    memory_span = Field("memory span", 0)
    next_look = Field("next look", 0)
    sightings = Field("sightings", 0)
    # Whom it has in mind, in order of id, with the unused places last.
    known = Field("known", NOBODY, (KEPT_IN_MIND,))
    in_view = Field("in view", False, (KEPT_IN_MIND,))
    seen_at = Field("seen at", 0, (KEPT_IN_MIND,))
    seen_where = Field("seen where", 0.0, (KEPT_IN_MIND, 2))


class Worlds(Table):
    finished = Field("finished", False)
    next_id = Field("next id", 0)
    path_debt = Field("path debt", 0)


def door_field(door_id: str) -> Field:
    """A column of the worlds' table; -1 until the door is first used."""
    return Field(f"door {door_id}", -1)


@dataclass
class ArenaState:
    """Plain data: everything that a snapshot of the arena holds."""

    agents: Agents = field(default_factory=Agents)
    worlds: Worlds = field(default_factory=Worlds)
    tick: int = 0

    def copy(self) -> "ArenaState":
        return ArenaState(self.agents.copy(), self.worlds.copy(), self.tick)
