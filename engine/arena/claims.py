"""Claims on what objects offer.

A claim is a few columns of the agent that holds it, and the object keeps no list. So a claim
cannot outlive its holder, or the activity that made it.
"""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..brain.values import FAR, NOBODY
from ..clock import SECOND
from .state import ASKED, GRANTED, QUEUED, REFUSED

if TYPE_CHECKING:
    from .arena import Arena

_TIE_BREAK = 2  # keys the draw that orders agents who ask in one tick


def ask(arena: "Arena", rows: Ints, offers: Ints) -> None:
    """The answer is there on the next tick."""
    agents = arena.agents
    agents.claim[rows], agents.claim_standing[rows], agents.claim_place[rows] = offers, ASKED, 0
    arena.worlds.claims_changed[agents.world[rows]] = True


def release(arena: "Arena", rows: Ints) -> None:
    ask(arena, rows[arena.agents.claim[rows] != NOBODY], np.array(NOBODY))


def settle_claims(arena: "Arena") -> None:
    """Free use points go to the queue in its order, and then to this tick's askers by lot."""
    agents, changed = arena.agents, arena.worlds.claims_changed
    rows = np.flatnonzero((agents.claim != NOBODY) & changed[agents.world] & arena.live)
    changed &= arena.worlds.finished
    if not np.isin(agents.claim_standing[rows], (ASKED, QUEUED)).any():
        return
    lots = arena.brains.mind.draw(rows, _TIE_BREAK)
    rows = rows[np.lexsort((lots, agents.claim_place[rows], -agents.claim_standing[rows]))]
    rows = rows[agents.claim_standing[rows] != REFUSED]
    numbers = arena.props.use_numbers(agents.world[rows], agents.claim[rows]).tolist()
    taken: dict[tuple[int, int], tuple[set[int], list[int]]] = {}
    for row, number in zip(rows.tolist(), numbers, strict=True):
        points, queue = taken.setdefault((agents.world[row], agents.claim[row]), (set(), []))
        use = arena.props.uses[number] if number >= 0 else None
        if agents.claim_standing[row] == GRANTED:
            points.add(agents.claim_place[row])
        elif use and len(points) < use.capacity:
            point = min(set(range(len(points) + 1)) - points)
            agents.claim_standing[row], agents.claim_place[row] = GRANTED, point
            points.add(point)
        elif use and len(queue) < use.queue:
            agents.claim_standing[row], agents.claim_place[row] = QUEUED, len(queue)
            queue.append(row)
        else:
            agents.claim_standing[row] = REFUSED


def expected_waits(arena: "Arena", rows: Ints, offers: Ints) -> Floats:
    """Seconds until each agent could begin; very long where the queue is full."""
    agents, worlds = arena.agents, arena.agents.world[rows]
    offers, numbers = arena.props.as_offers(offers), arena.props.use_numbers(worlds, offers)
    capacity, queue = np.array([*((u.capacity, u.queue) for u in arena.props.uses), (1, -1)])[
        numbers
    ].T
    others = arena.rows_by_id[worlds]
    standing = np.where(
        (others >= 0) & (agents.claim[others] == offers[:, None]),
        agents.claim_standing[others],
        ASKED,
    )
    mine = np.where(agents.claim[rows] == offers, agents.claim_standing[rows], ASKED)
    my_place = np.where(mine == QUEUED, agents.claim_place[rows], 2**62)
    using = standing == GRANTED
    ahead = (standing == QUEUED) & (agents.claim_place[others] < my_place[:, None])
    left = agents.claim_left[others]
    soonest = np.where(using, left, 2**60).min(axis=1, initial=2**60)
    waits = (soonest + (left * ahead).sum(axis=1) / capacity) / SECOND
    count = using.sum(axis=1) + ahead.sum(axis=1)
    waits[(mine == GRANTED) | (count < capacity)] = 0
    return np.where((mine != GRANTED) & (count >= capacity + queue), FAR, waits)
