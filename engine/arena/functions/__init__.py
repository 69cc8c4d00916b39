"""What expressions can ask of the arena. Each function returns a new array."""

from typing import TYPE_CHECKING

from ...arrays import Floats
from ...brain.frame import Frame

if TYPE_CHECKING:
    from ..arena import Arena


def arena_of(frame: Frame) -> "Arena":
    arena: Arena = frame.host
    return arena


def own_positions(frame: Frame) -> Floats:
    return arena_of(frame).agents.position[frame.rows] if frame.at is None else frame.at.copy()
