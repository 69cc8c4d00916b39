"""Scenarios: agents placed on a map."""

from typing import Annotated

from pydantic import Field

from .archetypes import Override
from .base import HIDDEN, Named, Paragraph, Point, Ref, Unit


class Agent(Named):
    """An agent as it stands when a run starts."""

    archetype: Annotated[str, Ref("Archetype", required=True)] = Field(
        default="", description="What kind of agent it is."
    )
    position: Annotated[Point, Unit("m")] = Field(
        default=(0.0, 0.0), description="Where it starts."
    )
    facing: Annotated[float, Unit("°")] = Field(
        default=0.0, ge=-1e6, le=1e6, description="Where it looks at first: 0 is right, 90 is down."
    )
    route: Annotated[str, Ref("Route")] = Field(
        default="", description="The route that Follow route takes; my_route in expressions."
    )
    team: str = Field(default="", description="Unset, it is the archetype's team.")
    overrides: Annotated[tuple[Override, ...], HIDDEN] = ()


class Scenario(Named):
    map: Annotated[str, Ref("Map")] = Field(
        default="", description="Where it takes place. With none, on an open plane."
    )
    seconds: Annotated[float, Unit("s")] = Field(
        default=0.0, ge=0, le=1e9, title="Time limit", description="When a run ends. 0 is never."
    )
    rate: Annotated[int, Unit("ticks/s")] = Field(
        default=30,
        ge=1,
        le=1000,
        title="Tick rate",
        description="Steps of the simulation a second.",
    )
    agents: tuple[Agent, ...] = ()
    note: Paragraph = Field(default="", description="What to look at, and what to try.")
