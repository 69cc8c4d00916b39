"""Which scenarios put a decider to work."""

from ..archetypes import body_of
from ..brains import Brain
from ..project import Project
from ..scenarios import Scenario
from ..tree import enclosing


def scenarios_with(project: Project, node_id: str) -> list[Scenario]:
    """Those in which some agent has the brain that holds this node."""
    brain = enclosing(project, node_id, Brain) or Brain()

    def has_brain(scenario: Scenario) -> bool:
        kinds = {a.archetype for a in scenario.agents} | {g.archetype for g in scenario.groups}
        return any(body_of(project.archetypes, kind).brain == brain.id for kind in kinds)

    return list(filter(has_brain, project.scenarios))
