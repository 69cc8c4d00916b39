"""Objects, what they offer, and what an agent carries. Everybody knows where objects are."""

import numpy as np

from ....model.base import Type
from ....model.catalogue import Param, function
from ....model.stats import Effect, Stat
from ...arrays import Bools, Column, Floats, Ints
from ...brain.frame import Frame
from ...brain.stats import in_range, stat_of
from ...brain.values import Sets
from ..claims import expected_waits
from ..effects import neediness
from ..inventory import load_of, room_of
from ..offers import may_use
from ..state import GRANTED, carried_field
from . import arena_of
from .stats import STAT, by_stat

NUMBER, YES_NO, TEXT, POINT, ENTITY, SET = Type
_TYPE = Param("type", TEXT, default='""', names="ObjectType")
_OFFER = Param("offer", ENTITY)


def _worlds(frame: Frame) -> Ints:
    return arena_of(frame).agents.world[frame.rows]


def _objects(frame: Frame, names: Column, portable_only: bool) -> Sets:
    props = arena_of(frame).props
    owner, rows = props.objects_for(_worlds(frame))
    wanted = (names == "")[owner] | (props.type_numbers(names)[owner] == props.kinds[rows])
    if portable_only:
        wanted &= np.array([kind.pickup != "no" for kind in props.types], bool)[props.kinds[rows]]
    return Sets(len(frame), owner[wanted], props.entities(rows[wanted]))


@function(SET, _TYPE, group="Objects")
def objects(frame: Frame, names: Column) -> Sets:
    """All the objects that are there, or those of that type."""
    return _objects(frame, names, portable_only=False)


@function(SET, _TYPE, group="Objects")
def pickups(frame: Frame, names: Column) -> Sets:
    """The objects that can be picked up, or those of that type."""
    return _objects(frame, names, portable_only=True)


@function(SET, Param("use", TEXT, default='""', names="Use"), group="Objects")
def offers(frame: Frame, names: Column) -> Sets:
    """Every use of every object that this agent may take up now, or the uses of that name."""
    arena = arena_of(frame)
    sets, numbers = arena.props.offers_for(_worlds(frame))
    called = np.array([use.name for use in arena.props.uses], object)[numbers]
    numbers[(names != "")[sets.owner] & (called != names[sets.owner])] = -1
    # What it has begun stays on offer, even when its condition or the item for it has gone.
    own = arena.agents.claim[frame.rows] * (arena.agents.claim_standing[frame.rows] == GRANTED)
    return sets.keep(
        may_use(arena, frame.rows[sets.owner], numbers)
        | ((sets.member == own[sets.owner]) & (numbers >= 0))
    )


def _changes(frame: Frame, things: Ints, stat: Stat) -> Floats:
    """What an offer's use, or else an object's consumption, adds to a stat."""
    props, worlds = arena_of(frame).props, _worlds(frame)

    def totals(sources: list[tuple[tuple[Effect, ...], float]]) -> Floats:
        sums = [
            sum(e.total(time) for e in effects if e.stat == stat.id) for effects, time in sources
        ]
        return np.array([*sums, 0.0], np.float64)

    numbers, kinds = props.use_numbers(worlds, things), props.kinds[props.rows_of(worlds, things)]
    used = totals([(use.effects, use.duration) for use in props.uses])
    eaten = totals(
        [(k.effects, k.consume_time if k.pickup == "carried" else 1) for k in props.types]
    )
    return np.where(numbers >= 0, used[numbers], eaten[kinds])


@function(NUMBER, _OFFER, STAT, group="Objects")
def gain(frame: Frame, things: Ints, names: Column) -> Floats:
    """How much an offer or a pickup would add to this agent's stat, up to its limit."""
    gains = np.zeros(len(frame))
    for stat, at in by_stat(frame, names, np.arange(len(frame))):
        rows = frame.rows[at]
        now = stat_of(frame.mind, stat, rows)
        gains[at] = in_range(frame.mind, stat, rows, now + _changes(frame, things, stat)[at]) - now
    return gains


@function(NUMBER, _OFFER, group="Objects")
def benefit(frame: Frame, things: Ints) -> Floats:
    """How much good an offer or a pickup would do, over all stats: the fall in the squares of
    their needs. 1 fills a stat from empty; a gain counts for more where the need is greater."""
    total = np.zeros(len(frame))
    for stat in arena_of(frame).project.stats:
        now = stat_of(frame.mind, stat, frame.rows)
        before = neediness(frame.mind, stat, frame.rows, now)
        after = neediness(frame.mind, stat, frame.rows, now + _changes(frame, things, stat))
        total += before * before - after * after
    return total


@function(NUMBER, _OFFER, group="Objects", unit="s")
def duration(frame: Frame, things: Ints) -> Floats:
    """How long an offer takes, once it has begun."""
    props = arena_of(frame).props
    return np.array([*(use.duration for use in props.uses), 0.0])[
        props.use_numbers(_worlds(frame), things)
    ]


@function(NUMBER, _OFFER, group="Objects", unit="s")
def wait_for(frame: Frame, things: Ints) -> Floats:
    """About how long until this agent's turn: 0 if a use point is free, and very long if the queue
    is full."""
    return expected_waits(arena_of(frame), frame.rows, things)


@function(NUMBER, Param("object", ENTITY), group="Objects")
def stock(frame: Frame, things: Ints) -> Floats:
    """How many items have been delivered to an object."""
    arena = arena_of(frame)
    return np.append(arena.state.objects.stock, 0.0)[arena.props.rows_of(_worlds(frame), things)]


@function(NUMBER, _TYPE, group="Objects")
def carrying(frame: Frame, names: Column) -> Floats:
    """How many items this agent carries: of that type, or in all."""
    arena = arena_of(frame)
    counts = load_of(arena, frame.rows) * (names == "")
    for kind in arena.props.types:
        counts += arena.agents[carried_field(kind.id)][frame.rows] * (
            (names == kind.name) & (names != "")
        )
    return counts.astype(np.float64)


@function(YES_NO, group="Objects")
def hands_full(frame: Frame) -> Bools:
    """Whether this agent can carry no more."""
    return room_of(arena_of(frame), frame.rows) <= 0


@function(NUMBER, group="Objects")
def delivered(frame: Frame) -> Floats:
    """How many items this agent has delivered."""
    return arena_of(frame).agents.delivered[frame.rows].astype(np.float64)
