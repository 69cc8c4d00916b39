"""Carrying a running arena over to an edited project."""

import numpy as np

from ..model.geometry import layout_of
from ..model.project import Project
from ..model.scenarios import Scenario
from .arena import population
from .arena.arena import Arena
from .arena.combat.abilities import set_speeds
from .arena.combat.guns import keep_weapons
from .arena.doors import keep_doors_in_hand
from .arena.find_paths import replan
from .arena.move import free_from_walls
from .arena.outcomes import reopen


def take_edit(arena: Arena, project: Project, scenario: Scenario) -> None:
    before, ground, doors = arena.scenario, _ground_of(arena), arena.things.map.doors
    same_cast = scenario.agents is before.agents and scenario.groups is before.groups
    same_cast &= project.archetypes is arena.project.archetypes
    loadout, weapons = arena.combat.loadout, arena.combat.weapons
    arena.project, arena.scenario = project, scenario
    reopen(arena)
    arena.refresh()
    keep_doors_in_hand(arena, doors)
    if scenario.objects is not before.objects:
        arena.props.follow_scenario()
    if _ground_of(arena) != ground:
        free_from_walls(arena, np.flatnonzero(arena.live))
        replan(arena, np.flatnonzero(arena.live))
    if same_cast:
        arena.brains.cast(project, arena.roles)
    else:
        population.follow_scenario(arena)
        population.muster(arena, edited=True)
        keep_weapons(arena, loadout, weapons)
        set_speeds(arena)


def _ground_of(arena: Arena) -> object:
    """What paths depend on. Not the navigator itself, whose identity depends on a cache."""
    return layout_of(arena.things.map), arena.things.map.navigation, arena.shut.tolist()
