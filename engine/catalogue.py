"""Everything that a project may use. Importing this loads no compiled code."""

from ..model.catalogue import Catalogue, declared_in
from .arena import events
from .arena.activities import (
    chase,
    doors,
    face,
    flee,
    follow_route,
    look_around,
    move_to,
    wait,
    wander,
)
from .arena.functions import body, places, senses
from .brain import functions

_ACTIVITIES = (follow_route, move_to, chase, flee, wander, face, look_around, wait, doors)

CATALOGUE = Catalogue(declared_in(*_ACTIVITIES, senses, places, body, functions, events))
