"""The inner loop of remembering: merging what agents see into what they have in mind."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..kernel import kernel

SEEN, LOST = 0, 1
_LONG_AGO = -(2**61)


class Minds(NamedTuple):
    """Columns of the agents' table."""

    world: Ints
    id: Ints
    team: Ints
    position: Floats
    memory_span: Ints
    suspicion_rise: Floats
    suspicion_decay: Floats
    looked_at: Ints
    known: Ints
    in_view: Bools
    seen_at: Ints
    seen_where: Floats
    suspicion: Floats


@kernel
def _drop_the_least(keep: Bools, cost: Floats, places: int) -> None:
    for _ in range(len(keep) - places):
        worst = len(keep) - 1 - np.argmax(cost[::-1])
        keep[worst], cost[worst] = False, -1.0


@kernel
def update_minds(
    lookers: Ints, pairs: Ints, strengths: Floats, now: int, rows_by_id: Ints, minds: Minds
) -> Ints:
    """Returns what changed, as rows of: the looker, SEEN or LOST, the other's id, 1 for an ally.

    With too many to keep, those in view come first, then enemies, then the nearest or latest.
    """
    world, ids, team, position, span, rise, decay, looked_at = minds[:8]
    known, in_view, seen_at, seen_where, suspicion = minds[8:]
    places = known.shape[1]
    changes, changed = np.empty((len(pairs) + places * len(lookers), 4), np.int64), 0
    most = places + len(ids)
    who, when, where = np.empty(most, np.int64), np.empty(most, np.int64), np.empty((most, 2))
    was, allied = np.empty(most, np.bool_), np.empty(most, np.bool_)
    meter, plainly = np.empty(most), np.empty(most)
    pair = 0
    for me in lookers:
        seconds, looked_at[me] = (now - looked_at[me]) / 1e6, now
        old = 0
        while old < places and known[me, old] >= 0:
            row = rows_by_id[world[me], known[me, old]]
            who[old], was[old], meter[old] = known[me, old], in_view[me, old], suspicion[me, old]
            where[old, 0], where[old, 1] = seen_where[me, old, 0], seen_where[me, old, 1]
            plainly[old], allied[old] = 0.0, row >= 0 and team[row] == team[me]
            when[old] = seen_at[me, old] if row >= 0 else _LONG_AGO  # The removed are forgotten.
            old += 1
        count = old
        while pair < len(pairs) and pairs[pair, 0] == me:
            other, at = pairs[pair, 1], 0
            while at < old and who[at] != ids[other]:
                at += 1
            if at == old:
                at, count = count, count + 1
                who[at], was[at], meter[at] = ids[other], False, 0.0
                allied[at] = team[other] == team[me]
            plainly[at], when[at] = strengths[pair], now
            where[at, 0], where[at, 1] = position[other, 0], position[other, 1]
            pair += 1
        if count == 0:
            continue
        order = np.argsort(who[:count])
        keep = now - when[order] <= span[me]
        if count > places:
            sees = plainly[order] > 0
            x, y = where[order, 0] - position[me, 0], where[order, 1] - position[me, 1]
            gap = np.where(sees, np.sqrt(x * x + y * y), (now - when[order]) / 1e6)
            _drop_the_least(keep, gap / (1 + gap) + allied[order] + 2 * ~sees + 4 * ~keep, places)
        place = 0
        for n in range(count):
            at = order[n]
            visible = keep[n] and plainly[at] > 0
            if visible != was[at]:
                changes[changed, 0], changes[changed, 1] = me, LOST if was[at] else SEEN
                changes[changed, 2], changes[changed, 3] = who[at], allied[at]
                changed += 1
            if keep[n]:
                known[me, place], in_view[me, place], seen_at[me, place] = (
                    who[at],
                    visible,
                    when[at],
                )
                seen_where[me, place, 0], seen_where[me, place, 1] = where[at, 0], where[at, 1]
                gain = rise[me] * plainly[at] if visible else -decay[me]
                suspicion[me, place] = min(max(meter[at] + gain * seconds, 0.0), 1.0)
                place += 1
        for unused in range(place, old):
            known[me, unused], in_view[me, unused] = -1, False
    return changes[:changed]
