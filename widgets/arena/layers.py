"""The overlays of the arena's systems, each painted by a module of its own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from ..map.legend import Entry

if TYPE_CHECKING:
    from .painting import Action


@dataclass(frozen=True)
class Layer:
    """`painter` names a function of the `Action`, as "module:function" within this package.

    The function returns its legend entries, if any. It is imported when first drawn, so that it
    may use the engine without slowing the window's start.
    """

    name: str
    text: str  # in the Overlays menu
    painter: str
    # The floor lies under the cones, things under the agents, and labels over everything.
    depth: Literal["floor", "things", "agents", "labels"] = "things"
    at_first: bool = True
    before_run: bool = False  # Otherwise it is painted only on a `LiveStage`.

    def paint(self, action: "Action") -> Iterable[Entry]:
        module, function = self.painter.split(":")
        paint: Callable[[Action], Iterable[Entry] | None] = getattr(
            import_module(f".{module}", __package__), function
        )
        return paint(action) or ()


LAYERS: list[Layer] = []
