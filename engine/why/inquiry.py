"""One agent at one moment of a recording, and the means to watch its past ticks again."""

from collections.abc import Callable
from itertools import islice

from ...model.wording import label, trigger_of
from ..arena.arena import Arena
from ..arrays import Ints
from ..brain.decider import Decider, Verdict
from ..brain.inspection import BrainView
from ..brain.structure import Arrow, Place
from ..brain.witness import Witness
from ..clock import SECOND
from ..history.timeline import Timeline
from .reasons import Reason

Account = Callable[[Arena, Decider, Verdict, int], list[Reason]]  # the last is a position


def absence(timeline: Timeline, agent: int) -> list[Reason]:
    """Why there is nothing to explain, if there is not."""
    simulation = timeline.simulation
    if (row := simulation.row_of(agent)) is None:
        return [Reason("It is not in the arena at this moment.")]
    if simulation.arena.agents.dead[row]:
        marks = timeline.chronicle.marks[row].back_from(simulation.tick)
        deaths = (Reason(mark.text, tick=tick) for tick, mark in marks if mark.kind == "death")
        return [Reason("It is dead", parts=list(islice(deaths, 1)))]
    return [] if simulation.brain_of(agent) else [Reason("It has no brain.")]


def title(arrow: Arrow) -> str:
    """Short: the condition follows clause by clause."""
    source = "Any state" if arrow.source.is_root else arrow.source.state.name
    way = " → ".join(filter(None, (source, ", ".join(one.state.name for one in arrow.targets))))
    if arrow.transition.trigger == "condition":
        return way
    return f"{way}, {trigger_of(arrow.transition.but(condition='', weight=''))}"


class Inquiry:
    def __init__(self, timeline: Timeline, view: BrainView) -> None:
        self.timeline, self.view, self.row = timeline, view, view.row
        self.simulation, self.memory = timeline.simulation, view.mind.memory
        self.project, self.tick = self.simulation.project, self.simulation.tick
        self.active = view.interpreter.active_places(view.row)

    def tick_of(self, time: int) -> int:
        """The first that is not before this time."""
        return int(-(-int(time) * self.simulation.rate // SECOND))

    def name(self, place: Place) -> str:
        return "the chart" if place.is_root else label(self.project, place.state)

    def last_think(self, decider: Decider) -> int | None:
        """The tick."""
        explanation = decider.explain(self.row)
        return None if explanation is None else self.tick_of(explanation.time)

    def at_think(self, decider: Decider, tick: int, account: Account) -> list[Reason] | None:
        """What `account` says as the decider thinks on that tick; None if it does not."""
        witness = _Thinking(decider.id, self.row, account)
        self.timeline.show_again(tick, witness)
        return witness.found


class _Thinking(Witness):
    def __init__(self, decider_id: str, row: int, account: Account) -> None:
        self.decider_id, self.row, self.account = decider_id, row, account
        self.found: list[Reason] | None = None

    def decided(self, decider: Decider, rows: Ints, verdict: Verdict) -> None:
        if decider.id == self.decider_id and self.row in rows:
            arena = decider.mind.host
            assert isinstance(arena, Arena)
            self.found = self.account(arena, decider, verdict, rows.tolist().index(self.row))
