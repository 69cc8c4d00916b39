import numpy as np

from ....model.base import Type
from ....model.catalogue import Param, activity
from ...brain.values import FIRST_THING
from ..task import OR_NEAREST, SPEED, Task


@activity(
    Param("who", Type.ENTITY, "Whom to run after.", "enemy"),
    SPEED,
    Param("within", Type.NUMBER, "How near counts as caught.", "1", "m"),
    OR_NEAREST,
    lanes=("legs",),
)
def chase(task: Task) -> None:
    """Run after someone. Succeeds on catching up; fails on finding nobody where they were last
    seen, or if there is no way."""
    who = task["who"]
    goals = task.arena.believed_positions(task.rows, who)
    in_view = task.arena.sees(task.rows, who) | (who >= FIRST_THING)
    arrived, blocked = task.go(
        goals, np.where(in_view, task["within"], 0.1), task["or_nearest"], False
    )
    task.finish(arrived & in_view, arrived | blocked)
