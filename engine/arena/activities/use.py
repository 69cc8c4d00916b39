import numpy as np

from ....model.base import Type
from ....model.catalogue import Param, activity
from ....model.objects import Use
from ...arrays import Ints
from ...clock import NEVER, SECOND, microseconds
from ...table import grouped
from ..claims import ask
from ..effects import apply_effects
from ..offers import may_use, standing_places
from ..state import GRANTED, QUEUED, REFUSED, carried_field
from ..task import SPEED, Task
from ..vectors import bearings, lengths


@activity(
    Param(
        "what",
        Type.ENTITY,
        'An offer, such as target or nearest(offers("Sleep")).',
        "nearest(offers)",
    ),
    SPEED,
    Param("patience", Type.NUMBER, "How long after setting out it gives up on a queue.", "60", "s"),
    lanes=("legs", "aim"),
    claims=True,
)
def use(task: Task) -> None:
    """Claim what an object offers, walk there, queue if need be, and use it. Fails if it may not,
    if the queue is full or too slow, if there is no way, or if the object goes."""
    arena, agents = task.arena, task.arena.agents
    offers, worlds = arena.props.as_offers(task.as_at_start("what", 0)), agents.world[task.rows]
    numbers = arena.props.use_numbers(worlds, offers)
    if starting := task.only(task.fresh):
        numbers[task.fresh.nonzero()[0][~may_use(arena, starting.rows, numbers[task.fresh])]] = -1
        ask(arena, starting.rows, offers[task.fresh])
        task.kept("ends at", NEVER)[starting.rows] = NEVER
    numbers[
        (agents.claim[task.rows] != offers) | (agents.claim_standing[task.rows] == REFUSED)
    ] = -1
    object_rows = arena.props.rows_of(worlds, offers)
    for number, at in grouped(numbers, np.arange(len(task))):
        if number < 0:
            task.only(at).finish(failed=True)
        else:
            _take_up(task.only(at), arena.props.uses[number], object_rows[at])


def _take_up(task: Task, use: Use, object_rows: Ints) -> None:
    arena, agents, rows, now = task.arena, task.arena.agents, task.rows, task.arena.now
    ends_at, duration = task.kept("ends at", NEVER), microseconds(use.duration)
    coming = ends_at[rows] == NEVER
    if some := task.only(~coming):
        left = ends_at[some.rows] - now
        agents.claim_left[some.rows] = np.maximum(left, 0)
        seconds = np.clip(left / SECOND + 1 / arena.rate, 0, 1 / arena.rate)
        paid = agents[carried_field(use.takes)][some.rows] > 0 if use.takes else left < NEVER
        apply_effects(arena, use.effects, some.rows, seconds, (left <= 0) & paid)
        for item, change in ((use.takes, -1), (use.gives, 1)):
            if item:
                agents[carried_field(item)][some.rows[(left <= 0) & paid]] += change
        some.finish((left <= 0) & paid, ~paid)
    if some := task.only(coming):
        places = standing_places(arena, use, some.rows, object_rows[coming])
        arrived, blocked = some.go(places, 0.15)
        standing = agents.claim_standing[some.rows]
        walk = lengths(places - some.position) / np.maximum(agents.pace[some.rows], 0.1)
        agents.claim_left[some.rows] = duration + microseconds(walk) * (standing == GRANTED)
        ends_at[some.rows[arrived & (standing == GRANTED)]] = now + duration
        bored = (standing == QUEUED) & (some.elapsed >= microseconds(some["patience"]))
        some.finish(failed=(blocked & (standing == GRANTED)) | bored)
    there = ends_at[rows] != NEVER
    if some := task.only(there):
        some.look(bearings(some.position, arena.state.objects.position[object_rows[there]]))
