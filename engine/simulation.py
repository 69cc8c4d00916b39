"""A simulation: one or more worlds of a scenario, stepped together."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.archetypes import body_of
from ..model.geometry import layout_of
from ..model.maps import Map
from ..model.project import Project
from ..model.scenarios import Scenario
from .arena import population
from .arena.act import act
from .arena.arena import Arena
from .arena.find_paths import find_paths, replan
from .arena.move import free_from_walls, move
from .arena.resolve import end_runs, resolve, set_door
from .arena.sense import sense
from .arena.state import DOOR_STATES, ArenaState
from .arena.steer import steer
from .brain.casting import Role
from .brain.inspection import BrainView
from .brain.mind import MindState
from .catalogue import CATALOGUE
from .clock import SECOND
from .inputs import Edit, Input, SendEvent, SetDoor, SetVariable
from .journal import Journal
from .navigation.navigator import navigator_for

PHASES: tuple[Callable[[Arena], None], ...] = (
    sense,
    lambda arena: arena.brains.deliver(),
    lambda arena: arena.brains.step_charts(),
    lambda arena: arena.brains.decide(),
    act,
    find_paths,
    steer,
    move,
    resolve,
)
_OPEN_PLANE = Map(id="open-plane", name="Open plane")


@dataclass(frozen=True)
class Snapshot:
    """A moment of a run, as plain data. It can be restored any number of times."""

    project: Project
    scenario: Scenario
    seeds: tuple[int, ...]
    rate: int
    arena: ArenaState
    minds: MindState
    inputs: tuple[tuple[int, Input], ...]


class Simulation:
    """Runs a scenario, given by its name; by default the project's first.

    With a list for `seed` there is one world for each, and each runs exactly as it would alone.
    """

    def __init__(
        self, project: Project, scenario: str | None = None, seed: int | Sequence[int] = 0
    ) -> None:
        self.project, self.scenario = project, project.scenario(scenario)
        self.seeds = tuple(map(int, np.array(seed, object).ravel()))
        if not self.seeds:
            raise ValueError("a simulation needs at least one seed")
        self.arena = Arena(
            CATALOGUE, _map_of(project, self.scenario), self.scenario.rate, self.seeds
        )
        self.inputs: list[tuple[int, Input]] = []  # each with the tick after which it came
        self._roles: list[Role] = []
        self._stage(project, self.scenario, afresh=True)

    @property
    def tick(self) -> int:
        """How many ticks have been stepped."""
        return self.arena.state.tick

    @property
    def rate(self) -> int:
        """Ticks a second. It stays as it was at the start, whatever is edited."""
        return self.arena.rate

    @property
    def seconds(self) -> float:
        return self.arena.now / SECOND

    @property
    def finished(self) -> bool:
        """Whether every world has reached the scenario's time limit."""
        return bool(self.arena.worlds.finished.all())

    @property
    def journal(self) -> Journal:
        return self.arena.brains.mind.state.journal

    def step(self, ticks: int = 1) -> None:
        """Advance by this many ticks, or until finished."""
        arena = self.arena
        for _ in range(ticks):
            if self.finished:
                return
            arena.state.tick += 1
            arena.brains.begin(arena.state.tick, arena.now, ~arena.live)
            for phase in PHASES:
                phase(arena)

    def snapshot(self) -> Snapshot:
        states = self.arena.state.copy(), self.arena.brains.mind.state.copy()
        setting = self.project, self.scenario, self.seeds, self.rate
        return Snapshot(*setting, *states, tuple(self.inputs))

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot, with the project as it was then."""
        arena = self.arena
        self.project, self.scenario = snapshot.project, snapshot.scenario
        self.seeds = arena.seeds = snapshot.seeds
        self.inputs, arena.rate = list(snapshot.inputs), snapshot.rate
        arena.state = snapshot.arena.copy()
        self._refresh()
        self._roles = population.roles(arena, self.project, self.scenario)
        arena.brains.restore(snapshot.minds.copy(), self.project, self._roles)

    def digest(self, world: int = 0) -> str:
        """A hash of one world's whole state."""
        arena, digest = self.arena, hashlib.sha256(f"{self.tick} {self.seeds[world]}".encode())
        world %= len(self.seeds)
        for part in (
            *arena.worlds.contents(np.array([world])),
            *arena.agents.contents(np.flatnonzero(arena.agents.world == world)),
            *arena.brains.contents(world),
        ):
            digest.update(part)
        return digest.hexdigest()

    def edit(self, project: Project) -> None:
        """Go on under an edited project. Agents keep their places, and their states if they can."""
        if project is not self.project:
            self.apply(Edit(project))

    def prepare(self, project: Project) -> None:
        """Build what `edit(project)` would wait for. This is safe on another thread."""
        prepare(project, self._scenario_in(project))

    def apply(self, change: Input) -> None:
        """Change every world between two ticks, and note it in `inputs`."""
        match change:
            case Edit(project):
                self._stage(project, self._scenario_in(project), afresh=False)
            case SetDoor(door, state):
                set_door(self.arena, np.arange(len(self.seeds)), door, DOOR_STATES.index(state))
            case SendEvent(agent, event):
                for row in self._rows_of(agent):
                    self.arena.brains.tell(row, event)
            case SetVariable(agent, variable, value):
                for row in self._rows_of(agent):
                    if view := BrainView.of(self.arena.brains, row):
                        view.set_variable(variable, value)
        self.inputs.append((self.tick, change))

    def row_of(self, agent: int, world: int = 0) -> int | None:
        """An agent's row in `arena.agents`, or None if it is gone."""
        row = int(self.arena.rows_of(np.array([world]), np.array([max(agent, -1)]))[0])
        return row if row >= 0 else None

    def brain_of(self, agent: int, world: int = 0) -> BrainView | None:
        row = self.row_of(agent, world)
        return None if row is None else BrainView.of(self.arena.brains, row)

    def agents_with(self, brain_id: str) -> list[int]:
        """The ids of the agents that have this brain."""
        rows = [role.rows for role in self._roles if role.brain == brain_id]
        return np.unique(self.arena.agents.id[np.concatenate(rows)]).tolist() if rows else []

    def agent_placed_as(self, placement_id: str) -> int | None:
        agents = self.arena.agents
        ids = agents.id[(agents.placement == placement_id) & agents.alive]
        return int(ids[0]) if len(ids) else None

    def _rows_of(self, agent: int) -> list[int]:
        rows = (self.row_of(agent, world) for world in range(len(self.seeds)))
        return [row for row in rows if row is not None and self.arena.live[row]]

    def _scenario_in(self, project: Project) -> Scenario:
        """A run outlives the deletion of its scenario."""
        return next((s for s in project.scenarios if s.id == self.scenario.id), self.scenario)

    def _stage(self, project: Project, scenario: Scenario, afresh: bool) -> None:
        arena, before = self.arena, self.arena.things.map
        same_cast = (
            scenario.agents is self.scenario.agents and project.archetypes is arena.archetypes
        )
        self.project, self.scenario = project, scenario
        if afresh or not same_cast:
            population.populate(arena, project, scenario)
            self._roles = population.roles(arena, project, scenario)
        shut = arena.shut
        self._refresh()
        end_runs(arena)
        rows = np.flatnonzero(arena.agents.alive)
        if _ground_of(arena.things.map) != _ground_of(before) or not np.array_equal(
            shut, arena.shut
        ):
            free_from_walls(arena, rows)
            replan(arena, rows)
        elif afresh or not same_cast:
            replan(arena, free_from_walls(arena, rows))
        arena.brains.cast(project, self._roles)

    def _refresh(self) -> None:
        self.arena.archetypes, self.arena.time_limit = (
            self.project.archetypes,
            self.scenario.seconds,
        )
        self.arena.refresh(_map_of(self.project, self.scenario))


def prepare(project: Project, scenario: Scenario) -> None:
    """Build the scenario's navigation, which a large map takes a while for. Safe on any thread."""
    archetypes = {agent.archetype for agent in scenario.agents}
    radii = {body_of(project.archetypes, archetype).radius for archetype in archetypes}
    navigator_for(_map_of(project, scenario)).prepare(radii)


def _map_of(project: Project, scenario: Scenario) -> Map:
    return next((level for level in project.maps if level.id == scenario.map), _OPEN_PLANE)


def _ground_of(level: Map) -> object:
    """What paths depend on. Not the navigator itself, whose identity depends on a cache."""
    return layout_of(level), level.navigation
