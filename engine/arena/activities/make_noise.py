from ....model.base import Type
from ....model.catalogue import Param, activity
from ...brain.values import is_known
from ..hearing import make_noises
from ..task import Task


@activity(
    Param("at", Type.POINT, "Where it sounds, as a thrown stone does.", "here"),
    Param("loudness", Type.NUMBER, "How far it carries, round walls.", "10", "m"),
    lanes=("voice",),
)
def make_noise(task: Task) -> None:
    """Make a noise that the others hear, and succeed at once. Fails if the place is nowhere."""
    points, agents = task["at"], task.arena.agents
    real = is_known(points)
    rows = task.rows[real]
    make_noises(
        task.arena, agents.world[rows], points[real], task["loudness"][real], agents.id[rows]
    )
    task.finish(real, ~real)
