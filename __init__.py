"""Mindyard, a desktop studio for game AI. The names here are public; the rest is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .engine.extensions.decorators import Entity, Point, activity, function
    from .engine.planning.iteration import value_iteration
    from .engine.planning.search import best_move
    from .engine.shipping.embedded import Brains
    from .engine.shipping.navigator import Navigator
    from .engine.simulation import Simulation
    from .model.curves import Curve
    from .model.errors import ProjectError
    from .model.files import load, save

__all__ = [
    "Brains",
    "Curve",
    "Entity",
    "Navigator",
    "Point",
    "ProjectError",
    "Simulation",
    "activity",
    "best_move",
    "function",
    "load",
    "save",
    "value_iteration",
]

# Imported on first use, so that `--help` and `check` do not wait for numba.
_HOMES = {
    "Brains": ".engine.shipping.embedded",
    "Navigator": ".engine.shipping.navigator",
    **dict.fromkeys(("Entity", "Point", "activity", "function"), ".engine.extensions.decorators"),
    "Curve": ".model.curves",
    "ProjectError": ".model.errors",
    "Simulation": ".engine.simulation",
    "best_move": ".engine.planning.search",
    "value_iteration": ".engine.planning.iteration",
    "load": ".model.files",
    "save": ".model.files",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
