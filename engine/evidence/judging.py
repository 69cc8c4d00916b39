"""Judging a check in every world of a batch, tick by tick."""

import numpy as np

from ...model.base import Type
from ...model.checks import Check
from ...model.wording import name_of
from ..arena.outcomes import metrics_of
from ..arrays import Bools, Ints
from ..clock import NEVER, SECOND, microseconds
from ..simulation import Simulation
from ..table import Field, Table
from .plans import Harvest, Verdict, ticks_in


class Judge:
    def __init__(self, simulation: Simulation, check: Check) -> None:
        self.simulation, self.arena, self.check = simulation, simulation.arena, check
        self.last_tick = ticks_in(check.run_length(simulation.scenario), simulation.rate)
        self.verdicts: dict[int, Verdict] = {}  # by world, once known

    @property
    def settled(self) -> bool:
        return self.simulation.tick >= self.last_tick or len(self.verdicts) == len(self.arena.seeds)

    def watch(self) -> None:
        raise NotImplementedError

    def at_the_end(self, world: int) -> Verdict:
        raise NotImplementedError

    def finish(self, harvest: Harvest) -> None:
        for world, run in enumerate(harvest.runs):
            run.verdicts[self.check.id] = self.verdicts.get(world) or self.at_the_end(world)

    def end_of(self, world: int) -> int:
        return min(self.simulation.ticks_of(world), self.last_tick)


def judge_for(simulation: Simulation, check: Check) -> Judge:
    return (MetricJudge if check.kind == "metric" else ConditionJudge)(simulation, check)


class MetricJudge(Judge):
    def watch(self) -> None:
        if self.simulation.tick == self.last_tick:
            self.verdicts = {w: self.at_the_end(w) for w in range(len(self.arena.seeds))}

    def at_the_end(self, world: int) -> Verdict:
        name = name_of(self.arena.project, self.check.metric)
        value = metrics_of(self.arena, world).get(name)
        why = out_of_bounds(self.check, name, value)
        return Verdict(not why, True, self.end_of(world), None, why, value)


def out_of_bounds(check: Check, name: str, value: float | None) -> str:
    """What is wrong with a metric's value; "" if nothing is."""
    if value is None:
        return f"{name} had no value"
    if check.low is not None and value < check.low:
        return f"{name} was {value:.6g}, under {check.low:g}"
    if check.high is not None and value > check.high:
        return f"{name} was {value:.6g}, over {check.high:g}"
    return ""


class _Subjects(Table):
    """A row for each agent, or for each world where the check is about the world."""

    triggered = Field("triggered", False)
    owing_since = Field("owing since", NEVER)  # since when the condition has been awaited


class ConditionJudge(Judge):
    def __init__(self, simulation: Simulation, check: Check) -> None:
        super().__init__(simulation, check)
        self.by_agent = check.over == "each agent"
        self.start, self.within = int(microseconds(check.start)), int(microseconds(check.within))
        self.subjects = _Subjects()
        self.begun = False
        self.open = np.ones(len(simulation.seeds), np.bool_)  # worlds with no failure yet
        self.tested = ~self.open
        self.followed = ~self.open  # The condition has come after a trigger.
        self._placed = np.empty(0, np.bool_)

    def watch(self) -> None:
        arena, kind = self.arena, self.check.kind
        if arena.now < self.start or arena.state.tick > self.last_tick:
            return
        rows = self._asked()
        worlds = arena.agents.world if self.by_agent else np.arange(len(self.open))
        if len(worlds) > self.subjects.size:
            self.subjects.add_rows(len(worlds) - self.subjects.size)
        present = np.zeros(len(worlds), np.bool_)
        present[rows if self.by_agent else arena.agents.world[rows]] = True
        if kind in ("always", "never"):
            self.tested[worlds[present]] = True
            holds = self._holds("condition", rows)
            self._fail(present & (holds == (kind == "never")), worlds)
        else:
            self._await(rows, present, worlds)
        self.begun = True

    def _await(self, rows: Ints, present: Bools, worlds: Ints) -> None:
        arena, subjects = self.arena, self.subjects
        since, running = subjects.owing_since, ~arena.worlds.finished[worlds]
        if self.check.kind == "after":
            trigger, now = self._holds("after", rows) & present, arena.now
            since[running & ~present] = NEVER  # Nothing is owed by the dead.
        else:
            trigger, now = present | subjects.triggered, arena.now if self.begun else self.start
        fresh = trigger & ~subjects.triggered
        subjects.triggered[:] = trigger
        self.tested[worlds[fresh]] = True
        since[fresh] = np.minimum(since[fresh], now)
        owing = since[rows if self.by_agent else arena.agents.world[rows]] < NEVER
        met = self._holds("condition", rows[owing]) & present
        since[met], self.followed[worlds[met]] = NEVER, True
        if self.within:
            self._fail(running & (since <= arena.now - self.within), worlds)

    def _asked(self) -> Ints:
        arena, agents = self.arena, self.arena.agents
        asked = arena.live & arena.of_archetype(self.check.who) & self.open[agents.world]
        if self.check.agent:
            if len(self._placed) != agents.size:
                self._placed = agents.origin == self.check.agent
            asked &= self._placed
        return np.flatnonzero(asked)

    def _holds(self, field: str, rows: Ints) -> Bools:
        """For each subject; False for those that were not asked."""
        result = np.zeros(self.subjects.size, np.bool_)
        if not len(rows):
            return result
        holds = self.arena.outside.value(self.check, field, Type.YES_NO, rows)
        subjects = rows if self.by_agent else self.arena.agents.world[rows]
        result[subjects[holds]] = True
        if self.check.over == "all agents":
            result[subjects[~holds]] = False
        return result

    def _fail(self, failing: Bools, worlds: Ints) -> None:
        for subject in np.flatnonzero(failing & self.open[worlds]).tolist():
            if self.open[world := int(worlds[subject])]:
                self.open[world] = False
                self.verdicts[world] = self._failure(subject, self.arena.state.tick)

    def _failure(self, subject: int, tick: int, at_the_end: bool = False) -> Verdict:
        check, agents = self.check, self.arena.agents
        limit = "by the end" if at_the_end else f"within {check.within:g} s"
        if check.kind == "after":
            trigger = self.subjects.owing_since[subject] / SECOND
            why = f"it did not follow {limit}, after its trigger at {trigger:.1f} s"
        else:
            outcomes = {"always": "it stopped holding", "never": "it happened"}
            why = outcomes.get(check.kind, f"it had not happened {limit}")
        if not self.by_agent:
            return Verdict(False, True, tick, None, why)
        return Verdict(False, True, tick, int(agents.id[subject]), f"{agents.name[subject]}: {why}")

    def at_the_end(self, world: int) -> Verdict:
        check, since = self.check, self.subjects.owing_since
        if not self.tested[world]:
            why = "there was nobody to ask"
            if check.kind == "after":
                why = "its trigger never came"
            elif self.end_of(world) < ticks_in(check.start, self.simulation.rate):
                why = f"the run ended before {check.start:g} s"
            return Verdict(check.kind != "eventually", False, self.end_of(world), None, why)
        worlds = self.arena.agents.world if self.by_agent else np.arange(len(self.open))
        owing = (since < NEVER) & (worlds[: len(since)] == world)
        if self.within and check.kind == "after" and owing.any() and not self.followed[world]:
            why = "the run ended before its deadline, so give it longer to run"
            return Verdict(True, False, self.end_of(world), None, why)
        if self.within:  # A deadline that the run did not reach is not missed, except the first.
            owing &= (since == self.start) & (check.kind == "eventually")
        if owing.any():
            return self._failure(int(owing.argmax()), self.end_of(world), at_the_end=True)
        return Verdict(True, True)
