"""What the phases of a tick share: the state, the map, and the brains that the arena hosts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...model.archetypes import Archetype
from ...model.catalogue import Catalogue
from ...model.maps import Map
from ..arrays import Bools, Floats, Ints
from ..brain.brains import Brains
from ..brain.values import FAR, FIRST_SPOT, FIRST_THING, NOBODY, points_of_spots
from ..brain.workers import Job
from ..clock import time_of
from ..navigation.navigator import navigator_for
from ..table import grouped
from .state import DOOR_STATES, NO_PLAN, OPEN, Agents, ArenaState, Worlds, door_field
from .task import fresh_field
from .things import Things
from .vectors import lengths


class Arena:
    def __init__(self, catalogue: Catalogue, level: Map, rate: int, seeds: Sequence[int]) -> None:
        self.catalogue, self.rate, self.seeds = catalogue, rate, seeds
        self.time_limit = 0.0
        self.archetypes: Sequence[Archetype] = ()
        self.state = ArenaState()
        self.worlds.add_rows(len(seeds))
        self.brains = Brains(self)
        self.things = Things(level)
        self.refresh(level)

    @property
    def agents(self) -> Agents:
        return self.state.agents

    @property
    def worlds(self) -> Worlds:
        return self.state.worlds

    @property
    def now(self) -> int:
        return time_of(self.state.tick, self.rate)

    def refresh(self, level: Map) -> None:
        """Work out again all that derives from the map and the state."""
        self.navigator = navigator_for(level)
        if level is not self.things.map:
            self.things = Things(level)
        agents, worlds = self.agents, self.worlds
        # The last column stays -1, for ids that are nobody's.
        self.rows_by_id = np.full((worlds.size, int(worlds.next_id.max(initial=0)) + 1), -1)
        (alive,) = agents.alive.nonzero()
        self.rows_by_id[agents.world[alive], agents.id[alive]] = alive
        self.live: Bools = agents.alive & ~worlds.finished[agents.world]
        self.doors = np.zeros((worlds.size, len(level.doors)), np.int64)
        for number, door in enumerate(level.doors):
            set_to = worlds[door_field(door.id)]
            self.doors[:, number] = np.where(set_to < 0, DOOR_STATES.index(door.starts), set_to)
        self.shut = self.doors != OPEN

    def rows_of(self, worlds: Ints, entities: Ints) -> Ints:
        """-1 for what is not a living agent."""
        return self.rows_by_id[worlds, np.minimum(entities, self.rows_by_id.shape[1] - 1)]

    def by_size(self, rows: Ints) -> Iterator[tuple[Ints, dict[str, Any]]]:
        """Positions in `rows` that share a radius, with the navigator's arguments for them."""
        for radius, at in grouped(self.agents.radius[rows], np.arange(len(rows))):
            yield at, {"radius": radius, "worlds": self.agents.world[rows[at]], "shut": self.shut}

    def recall(self, rows: Ints, entities: Ints) -> tuple[Bools, Ints]:
        """Whether each agent has that entity in mind, and in which of its places."""
        matches = self.agents.known[rows] == entities[:, None]
        return matches.any(axis=1) & (entities != NOBODY), matches.argmax(axis=1)

    def sees(self, rows: Ints, entities: Ints) -> Bools:
        """Whether each agent saw that agent when it last looked."""
        has, place = self.recall(rows, entities)
        seen: Bools = has & self.agents.in_view[rows, place]
        return seen

    def believed_positions(self, rows: Ints, entities: Ints) -> Floats:
        """Where agents think that entities are: other agents where they were last seen."""
        agents, fixed = self.agents, entities >= FIRST_THING
        if fixed.all():
            return self.fixed_positions(entities)
        is_self = entities == agents.id[rows]
        if is_self.all():
            return agents.position[rows]
        has, place = self.recall(rows, entities)
        points = np.where(has[:, None], agents.seen_where[rows, place], FAR)
        points[is_self] = agents.position[rows[is_self]]
        if fixed.any():
            points[fixed] = self.fixed_positions(entities[fixed])
        return points

    def fixed_positions(self, entities: Ints) -> Floats:
        points = self.things.positions(entities)
        if (is_spot := entities >= FIRST_SPOT).any():
            points[is_spot] = points_of_spots(entities[is_spot])
        return points

    def door_states(self, rows: Ints, doors: Ints) -> Ints:
        """In each agent's world; -1 for what is not a door."""
        numbers = self.things.door_numbers(doors)
        return np.pad(self.doors, ((0, 0), (0, 1)), constant_values=-1)[
            self.agents.world[rows], numbers
        ]

    def start(self, job: Job, rows: Ints) -> None:
        self.agents[fresh_field(job)][rows] = True

    def stop(self, job: Job, rows: Ints) -> None:
        if job.kind and "legs" in job.kind.lanes:
            self.agents.plan[rows], self.agents.asked_at[rows] = NO_PLAN, -1
            self.agents.going[rows] = False

    def within(self, row: int, radius: float) -> Ints:
        agents = self.agents
        rows = self.rows_by_id[agents.world[row]]
        rows = rows[rows >= 0]
        near: Ints = rows[lengths(agents.position[rows] - agents.position[row]) <= radius]
        return near

    def describe(self, entity: int) -> str:
        if entity >= FIRST_SPOT:
            x, y = points_of_spots(np.array([entity]))[0]
            return f"({x:.1f}, {y:.1f})"
        if entity >= FIRST_THING:
            item = self.things.items.get(entity)
            return (item.name or type(item).__name__) if item else "something deleted"
        names = self.agents.name[self.agents.id == entity]
        return str(names[0]) if len(names) else "nobody"
