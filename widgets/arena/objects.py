"""Overlays of objects: where they stand, who has claimed what, and who carries what."""

from typing import TYPE_CHECKING

from ..map.legend import Entry
from ..map.objects import paint_groups, paint_placed

if TYPE_CHECKING:
    from .painting import Action


def paint_objects(action: "Action") -> list[Entry]:
    stage = action.stage
    if stage.running:
        from .belongings import paint_running_objects  # numba would slow the window's start

        return paint_running_objects(action)
    paint_placed(action.painter, action.lens, stage.project, stage.scenario.objects)
    paint_groups(action.labels, stage.project, stage.level, stage.scenario.groups)
    return []
