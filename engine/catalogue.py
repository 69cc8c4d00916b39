"""Everything that a project may use. Importing this loads no compiled code."""

from ..model.catalogue import Catalogue, declared_in
from .arena import events
from .arena.activities import (
    chase,
    doors,
    face,
    flee,
    follow_route,
    items,
    look_around,
    make_noise,
    move_to,
    search,
    use,
    wait,
    wander,
)
from .arena.functions import body, objects, places, senses, stats
from .brain import functions
from .evidence import functions as checking
from .extensions.extending import extend

_MOVING = (follow_route, move_to, chase, flee, wander, search)
_STANDING = (face, look_around, wait, make_noise)
_HANDLING = (use, items, doors)
_FUNCTIONS = (checking, senses, places, body, stats, objects, functions)

CATALOGUE = Catalogue(
    extend=extend, declarations=declared_in(*_MOVING, *_STANDING, *_HANDLING, *_FUNCTIONS, events)
)
