"""Inputs: every way in which a run is changed from outside. A snapshot and these replay it."""

from dataclasses import dataclass

from ..model.project import Project
from .brain.events import Event


@dataclass(frozen=True)
class Edit:
    project: Project


@dataclass(frozen=True)
class SendEvent:
    agent: int
    event: Event


@dataclass(frozen=True)
class SetVariable:
    agent: int
    variable: str  # its id
    value: str  # an expression


@dataclass(frozen=True)
class SetDoor:
    door: str  # its id
    state: str  # "open", "closed" or "locked"


Input = Edit | SendEvent | SetVariable | SetDoor
