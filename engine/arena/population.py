"""Making the agents match the scenario: at the start of a run, and after each live edit."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...model.archetypes import Body, Override, body_of
from ...model.project import Project
from ...model.scenarios import Agent, Scenario
from ..arrays import Ints
from ..brain.casting import Role
from ..brain.values import NOBODY, thing
from ..clock import microseconds
from ..table import key_of
from .arena import Arena
from .vectors import DEGREE


def populate(arena: Arena, project: Project, scenario: Scenario) -> None:
    """Add and remove agents, and give each its body. Those already running stay where they are."""
    agents, placed = arena.agents, {agent.id for agent in scenario.agents}
    agents.alive[:] &= np.array([one in placed for one in agents.placement], np.bool_)
    present = set(agents.placement[agents.alive])
    _spawn(arena, [agent for agent in scenario.agents if agent.id not in present])
    names = {archetype.id: archetype.name for archetype in project.archetypes}
    for agent, body, rows in _placements(arena, project, scenario):
        number = agents.id[rows[0]] + 1
        agents.name[rows] = agent.name or f"{names.get(agent.archetype, 'Agent')} {number}"
        agents.archetype[rows], agents.team[rows] = agent.archetype, key_of(agent.team or body.team)
        agents.route[rows] = thing(agent.route) if agent.route else NOBODY
        agents.radius[rows], agents.top_speed[rows] = body.radius, body.speed
        agents.acceleration[rows] = body.acceleration
        agents.turn_rate[rows] = body.turn_rate * DEGREE
        agents.sight_range[rows] = body.sight_range
        agents.half_angle[rows] = body.sight_angle / 2 * DEGREE
        agents.sight_period[rows] = microseconds(body.sight_period)
        agents.memory_span[rows] = microseconds(body.memory)


def roles(arena: Arena, project: Project, scenario: Scenario) -> list[Role]:
    groups: dict[tuple[str, str, tuple[Override, ...]], list[Ints]] = {}
    for agent, body, rows in _placements(arena, project, scenario):
        overrides = (*body.overrides, *agent.overrides)
        groups.setdefault((body.brain, agent.team or body.team, overrides), []).append(rows)
    return [Role(np.sort(np.concatenate(rows)), *role) for role, rows in groups.items()]


def _placements(
    arena: Arena, project: Project, scenario: Scenario
) -> Iterator[tuple[Agent, Body, Ints]]:
    """Each of the scenario's agents, with its body and its row in each world."""
    rows: dict[str, list[int]] = {}
    for row in np.flatnonzero(arena.agents.alive).tolist():
        rows.setdefault(arena.agents.placement[row], []).append(row)
    body = cache(lambda archetype: body_of(project.archetypes, archetype))
    for agent in scenario.agents:
        yield agent, body(agent.archetype), np.array(rows[agent.id])


def _spawn(arena: Arena, placed: list[Agent]) -> None:
    if not placed:
        return
    agents, count = arena.agents, len(placed)
    worlds = np.repeat(np.arange(arena.worlds.size), count)
    which = np.tile(np.arange(count), arena.worlds.size)
    ids = arena.worlds.next_id[worlds] + which
    arena.worlds.next_id[:] += count
    arena.brains.add(worlds, ids, arena.seeds)
    rows = agents.add_rows(len(worlds))
    agents.world[rows], agents.id[rows] = worlds, ids
    agents.placement[rows] = np.array([agent.id for agent in placed], object)[which]
    agents.position[rows] = agents.home[rows] = np.array([a.position for a in placed])[which]
    agents.facing[rows] = np.array([agent.facing * DEGREE for agent in placed])[which]
