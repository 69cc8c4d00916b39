"""Keeping a team's members when it is renamed. They refer to it by name."""

from .archetypes import Archetype
from .base import Node
from .combat import Team
from .edits import replace, rewrite
from .project import Project
from .scenarios import Agent, SpawnGroup


def with_members_renamed(project: Project, team: Team, name: str) -> Project:
    """A name means one team throughout the project, so its namesakes elsewhere follow too."""
    beside = [one.name for s in project.scenarios if team in s.teams for one in s.teams]
    if not (team.name and name) or name in beside or beside.count(team.name) > 1:
        return project  # Two teams would merge, or a namesake stays to keep the members.
    # An archetype without a team is a team of its own name.
    implied = {a.id for a in project.archetypes if a.name == team.name and not a.parent}

    def convert(node: Node) -> Node:
        if isinstance(node, Team) and node.name == team.name:
            return node.but(name=name)
        if isinstance(node, Archetype | Agent | SpawnGroup):
            is_member = node.team == team.name or (not node.team and node.id in implied)
            return node.but(team=name) if is_member else node
        return node

    return replace(project, rewrite(project, convert))
