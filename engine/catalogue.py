"""Everything that a project may use. Importing this loads no compiled code."""

from ..model.catalogue import Catalogue, declared_in
from .arena import events
from .arena.activities import (
    chase,
    doors,
    face,
    fighting,
    flee,
    follow_route,
    items,
    look_around,
    make_noise,
    mark,
    move_to,
    say,
    search,
    steer,
    strafe,
    take_cover,
    use,
    use_ability,
    wait,
    wander,
)
from .arena.activities import groups as joining
from .arena.combat import events as combat_events
from .arena.functions import (
    body,
    combat,
    crowd,
    groups,
    influence,
    objects,
    places,
    positions,
    senses,
    speech,
    stats,
)
from .arena.groups import events as group_events
from .brain import functions
from .evidence import functions as checking
from .extensions.extending import extend

_MOVING = (follow_route, move_to, chase, flee, wander, search, steer, crowd)
_STANDING = (face, look_around, wait, make_noise)
_HANDLING = (use, items, doors)
_FIGHTING = (fighting, strafe, use_ability, combat, combat_events)
_PLACING = (take_cover, mark, positions, influence)
_JOINING = (joining, say, groups, speech, group_events)
_FUNCTIONS = (checking, senses, places, body, stats, objects, functions)

CATALOGUE = Catalogue(
    extend=extend,
    declarations=declared_in(
        *_MOVING, *_STANDING, *_HANDLING, *_FIGHTING, *_PLACING, *_JOINING, *_FUNCTIONS, events
    ),
)
