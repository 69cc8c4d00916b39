"""The decision that the editor shows: a running agent's, or a what-if."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ...engine.brain.utility.decider import UtilityDecider
from ...engine.brain.utility.explanation import Line, Think, UtilityExplanation
from ...engine.brain.utility.what_if import judged, supposed
from ...engine.brain.workers import RUNNING
from ...engine.clock import SECOND
from ...model.considerations import (
    Question,
    along_range,
    condition_of,
    input_of,
    source_of,
    targets_of,
)
from ...model.work import Consideration, Utility
from ..playback import Playback
from .questions import Dial, dials_of, implied_by
from .record import Record
from .tuning import Tuning

if TYPE_CHECKING:
    from ...engine.simulation import Simulation

FINDINGS_MS = 1000
IDLE_LOOK = SECOND // 5  # how often an agent is asked that is not deciding


class Thinker(NamedTuple):
    decider: UtilityDecider
    row: int

    @property
    def deciding(self) -> bool:
        return bool(self.decider.mind.memory[self.decider.status][self.row] == RUNNING)


class Probe(QObject):
    changed = Signal()

    def __init__(self, tuning: Tuning, playback: Playback) -> None:
        super().__init__(tuning)
        self.tuning, self.playback, self.document = tuning, playback, tuning.document
        self.explanation = UtilityExplanation(0, ())
        self.real = False  # whether an agent acted on that very explanation
        self.caption = ""
        self.skipped: dict[str, list[float]] = {}  # by consideration: inputs that were not needed
        self.thinker: Thinker | None = None  # The agent in view, even during a what-if.
        self.supposing = False
        self.dials: dict[Question, Dial] = {}
        self.answers: dict[Question, float] = {}  # While live, they follow the agent.
        self.record = Record()
        self.showing = False  # Hidden, it only keeps its record.
        self._simulation: Simulation | None = None
        self._recorded: dict[int, Think] = {}
        self._project, self._utility = self.document.project, Utility()
        self._texts: dict[str, str] = {}
        self._looked: tuple[object, ...] = ()
        self._findings = QTimer(self, singleShot=True, interval=FINDINGS_MS)
        self._findings.timeout.connect(self.report_findings)
        tuning.changed.connect(self._follow_edit)
        playback.advanced.connect(self._follow_run)
        playback.watched_changed.connect(self.go_live)

    @property
    def live(self) -> bool:
        return self.thinker is not None and not self.supposing

    def suppose(self, answers: dict[Question, float]) -> None:
        """Leave the live agent, keeping its values for everything else."""
        self.supposing = True
        self.answers |= answers | implied_by(answers)
        self.refresh()

    def go_live(self) -> None:
        self.supposing, self._looked = False, ()
        self.refresh()

    def watch_one_of(self, archetype_id: str) -> None:
        """So that the dots lie on the curve that is being tuned."""
        if self.live and self.thinker and self.playback.simulation:
            agents = self.playback.simulation.arena.agents
            fits = (agents.archetype == archetype_id) & agents.alive
            if fits.any() and not fits[self.thinker.row]:
                self.playback.watch(int(agents.id[fits][0]))

    def deciders(self) -> list[tuple[UtilityDecider, list[int]]]:
        """The running forms of the decider, with the rows of the agents that have each."""
        if self.playback.simulation is None:
            return []
        brains = self.playback.simulation.arena.brains
        return [
            (decider, np.flatnonzero(brains.mind.memory.brain == key).tolist())
            for key, interpreter in brains.interpreters.items()
            for decider in interpreter.program.deciders
            if isinstance(decider, UtilityDecider) and decider.node.id == self.tuning.utility.id
        ]

    def name_of(self, entity: int) -> str:
        return self.thinker.decider.mind.host.describe(entity) if self.thinker else ""

    def best_lines(self) -> dict[str, Line]:
        """By option: the line that was chosen, or else its best."""
        lines = self.explanation.lines
        return {line.option: line for line in (*lines[::-1], *(one for one in lines if one.chosen))}

    def dots(self, listed: Consideration) -> list[tuple[float, float]]:
        """Where each target stands on a curve's plot, best first.

        An agent with a personality of its own may stand off the line.
        """
        shown = self.tuning.effective(listed)
        dots = [
            (along_range(shown, f.raw), f.response) for f in self.explanation.factors(listed.id)
        ]
        dots += [
            (x := along_range(shown, raw), shown.curve(x))
            for raw in self.skipped.get(listed.id, ())
        ]
        return [(min(max(x, 0.0), 1.0), y) for x, y in dots]

    def refresh(self) -> None:
        if not self.showing:
            return
        before = self.explanation, self.caption
        self.thinker = self._find_thinker()
        if self.live and self.thinker:
            self._look_at(self.thinker)
        else:
            project, utility = self.document.project, self.tuning.utility
            measured = supposed(project, utility, self.answers)
            sheet = judged(project, utility, self.tuning.overrides, measured, 1)
            self.explanation = Think(0, sheet).explain_row(0)
            self.real, self.caption, self.skipped = False, "Supposed inputs", {}
        if self.explanation is not before[0] or self.caption != before[1]:
            self.changed.emit()

    def report_findings(self) -> None:
        self.document.observe(
            list(self.record.findings(self.tuning.utility, self.tuning.effective))
        )

    def _follow_edit(self) -> None:
        utility, self.dials = self.tuning.utility, dials_of(self.tuning)
        self.answers = {
            question: self.answers.get(question, dial.at(0.5) if question.kind == "input" else 1.0)
            for question, dial in self.dials.items()
        }
        if utility.id != self._utility.id:
            self.record, self._recorded = Record(), {}
        elif utility is not self._utility:
            self.record.forget_wins()
        listed = (one for option in utility.options for one in option.considerations)
        texts = {one.id: source_of(self.document.project, one).input for one in listed}
        for consideration_id, _ in self._texts.items() - texts.items():
            self.record.forget_inputs(consideration_id)
        self._utility, self._texts, self._looked = utility, texts, ()
        self._project = self.document.project
        self._follow_run(edited=True)

    def _follow_run(self, edited: bool = False) -> None:
        simulation = self.playback.simulation
        another = simulation is not self._simulation
        if another:
            self.thinker = None
        if another and simulation is not None:  # The record of a run outlives Stop.
            self.record, self._recorded, self.supposing = Record(), {}, False
        self._simulation, thinks = simulation, dict[int, Think]()
        for decider, _ in self.deciders():
            thinks |= {id(t): t for t in decider.mind.memory[decider.last_think].tolist() if t}
        fresh = [think for key, think in thinks.items() if key not in self._recorded]
        for think in sorted(fresh, key=lambda think: think.time):
            self.record.add(think, self.thinker.row if self.thinker else None)
        self._recorded = thinks
        if (fresh or edited) and not self._findings.isActive():
            self._findings.start()
        # A live edit reaches the simulation first, and is drawn when it gets here too.
        if (edited or another or not self.supposing) and self._project is self.document.project:
            self.refresh()

    def _find_thinker(self) -> Thinker | None:
        """The watched agent. With none, one that is deciding, and the same one while it is."""
        deciders = [(decider, rows) for decider, rows in self.deciders() if rows]
        if not deciders:
            return None
        ids, last = deciders[0][0].mind.memory.id, self.thinker.row if self.thinker else -1
        watched = np.flatnonzero(ids == self.playback.watched).tolist()
        own = [Thinker(d, row) for row in watched for d, rows in deciders if row in rows]
        same = [Thinker(decider, last) for decider, rows in deciders if last in rows]
        busy = [
            Thinker(decider, int(row))
            for decider, _ in deciders
            for row in decider.running(decider.mind.awake())[:1]
        ]
        choices = own or [*same, *busy, Thinker(deciders[0][0], deciders[0][1][0])]
        return next((one for one in choices if one.deciding), choices[0])

    def _look_at(self, thinker: Thinker) -> None:
        decider, row = thinker
        think, now = decider.mind.memory[decider.last_think][row], decider.mind.state.now
        real = think is not None and thinker.deciding and decider.is_current(think)
        looked = (
            (thinker, think)
            if real
            else (thinker, now // IDLE_LOOK if self.playback.playing else now)
        )
        if looked == self._looked:
            return
        self._looked, self.explanation = (
            looked,
            think.explain_row(row) if real else decider.preview(row),
        )
        self.real, self.caption = real, "As of now" if thinker.deciding else "Not in this state"
        if real:
            self.caption = f"At {think.time / SECOND:.1f} s"
        self.skipped = self._measure_skipped(thinker)
        self._take_answers()

    def _take_answers(self) -> None:
        """From each option's best target. Where options disagree, the better option's holds."""
        best, taken = self.best_lines(), dict[Question, float]()
        options = {option.id: option for option in self.tuning.utility.options if not option.muted}
        for option in options.values():
            taken[targets_of(option)] = taken.get(targets_of(option), 0.0) or float(
                option.id in best
            )
        for line in reversed(self.explanation.lines):
            if line.option in options and best[line.option] is line:
                option = options[line.option]
                taken[condition_of(option)] = float(line.standing != "condition false")
                raws = {one: values[0] for one, values in self.skipped.items()}
                raws |= {factor.consideration: factor.raw for factor in line.factors}
                for listed in (one for one in option.considerations if one.id in raws):
                    taken[input_of(option, source_of(self.document.project, listed))] = raws[
                        listed.id
                    ]
        self.answers |= {question: taken[question] for question in taken.keys() & self.answers}

    def _measure_skipped(self, thinker: Thinker) -> dict[str, list[float]]:
        """The dear inputs that the agent did without, best target first: they still need dots."""
        lines, skipped = self.explanation.lines, dict[str, list[float]]()
        wanting = [
            line for line in lines if line.standing in ("could not win", "vetoed", "cooling down")
        ]
        if not wanting or not thinker.decider.has_dear_inputs:
            return skipped
        measured = {
            some.option.id: some for some in thinker.decider.measure(np.array([thinker.row]))
        }
        for line in wanting:
            some, known = measured[line.option], {factor.consideration for factor in line.factors}
            for at in np.flatnonzero(some.target == line.target).tolist():
                for number, (raw, per_target) in some.readings.items():
                    one, value = some.option.considerations[number].id, float(raw[at * per_target])
                    if one not in known and not np.isnan(value):
                        skipped.setdefault(one, []).append(value)
        return skipped
