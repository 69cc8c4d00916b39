"""The events that the arena sends by itself."""

from ...model.catalogue import EventKind

_WHO = "event_subject is who, and event_point where."
_ZONE = "event_subject is the zone, and event_text its name."

SEEN_ENEMY = EventKind("seen.enemy", f"An enemy has come into view; {_WHO}")
SEEN_ALLY = EventKind("seen.ally", f"An ally has come into view; {_WHO}")
LOST_ENEMY = EventKind("lost.enemy", f"An enemy is no longer in view; {_WHO}")
LOST_ALLY = EventKind("lost.ally", f"An ally is no longer in view; {_WHO}")
ZONE_ENTERED = EventKind("zone.entered", f"The agent has entered a trigger zone; {_ZONE}")
ZONE_LEFT = EventKind("zone.left", f"The agent has left a trigger zone; {_ZONE}")
