"""Who may take up an offer, and where they stand for it."""

from typing import TYPE_CHECKING

import numpy as np

from ...model.base import Type
from ...model.objects import Use
from ..arrays import Bools, Floats, Ints
from ..table import grouped
from .inventory import ARM, room_of
from .state import GRANTED, carried_field
from .vectors import directions, lengths

if TYPE_CHECKING:
    from .arena import Arena


def may_use(arena: "Arena", rows: Ints, numbers: Ints) -> Bools:
    """By the use's condition, and the items that it takes and gives. Not by how busy it is."""
    allowed = numbers >= 0
    for number, at in grouped(numbers[allowed], np.flatnonzero(allowed)):
        use, some = arena.props.uses[number], rows[at]
        if use.takes:
            allowed[at] &= arena.agents[carried_field(use.takes)][some] > 0
        elif use.gives:
            allowed[at] &= room_of(arena, some) > 0
        if use.condition.strip():
            allowed[at] &= arena.outside.value(use, "condition", Type.YES_NO, some)
    return allowed


def standing_places(arena: "Arena", use: Use, rows: Ints, object_rows: Ints) -> Floats:
    """A use point for those that have one; for the rest, a place in a line behind the first."""
    agents, objects = arena.agents, arena.state.objects
    size = np.array([kind.radius for kind in arena.props.types])[arena.props.kinds[object_rows]]
    place, granted = agents.claim_place[rows], agents.claim_standing[rows] == GRANTED
    nth = np.where(granted, place, 0)
    if use.points:
        offsets = np.array([point.offset for point in use.points])[nth % len(use.points)]
    else:
        offsets = directions(nth * (2 * np.pi / use.capacity))
        offsets *= (size + agents.radius[rows] + ARM / 2)[:, None]
    outwards = offsets / np.maximum(lengths(offsets), 1e-9)[:, None] + (lengths(offsets) == 0)[
        :, None
    ] * (1, 0)
    offsets = (
        offsets + outwards * (~granted * (place + 1) * (2 * agents.radius[rows] + ARM))[:, None]
    )
    (x, y), (cos, sin) = offsets.T, directions(objects.facing[object_rows]).T
    return objects.position[object_rows] + np.column_stack([x * cos - y * sin, x * sin + y * cos])
