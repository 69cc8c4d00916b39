"""Decision maps: which option would win, over any two inputs or over the arena's floor."""

from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QWidget

from ...engine.arrays import Floats, Ints
from ...engine.brain.utility.what_if import Judge, supposed
from ...model.considerations import Question, input_of, source_of
from ...model.work import Utility
from ..plain import plain_label
from .floor import Floor
from .inputs import Choice
from .probe import Probe
from .questions import Dial, implied_by
from .regions import OUTSIDE, Regions

SIDE = 128
_CENTRES = (np.arange(SIDE) + 0.5) / SIDE
_ABOUT = {
    "inputs": "The other inputs stay as they are. Click to try a spot.",
    "floor": "What the agent would choose if it stood there now.",
}


class DecisionMap(QWidget):
    def __init__(self, probe: Probe) -> None:
        super().__init__()
        self.probe, self.tuning = probe, probe.tuning
        self.regions = Regions()
        self.over, self.across, self.up = map(
            Choice, ("What the map covers", "The input across", "The input upwards")
        )
        self.over.offer([("inputs", "Two inputs"), ("floor", "Arena floor")], "inputs")
        self._about = plain_label(role="muted", wrap=True)
        self._picked: list[Question | None] = [None, None]
        self._axes: list[Question] = []
        self._plane: Judge | None = None
        self._plane_for: tuple[object, ...] = ()
        self._floor: Floor | None = None
        self._floor_for: tuple[object, ...] = ()
        self._floor_time = -1
        self._again = QTimer(self, singleShot=True, interval=250)
        self._again.timeout.connect(self._refresh_if_shown)

        side = QWidget()
        side.setMaximumWidth(240)
        self._form = QFormLayout(side)
        self._form.setContentsMargins(6, 4, 6, 0)
        self._form.setVerticalSpacing(3)
        for caption, choice in (("Over", self.over), ("→", self.across), ("↑", self.up)):
            self._form.addRow(caption, choice)
        self._form.addRow(self._about)
        self._about.setMinimumHeight(1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(side, 35)
        layout.addWidget(self.regions, 65)
        self.over.activated.connect(self.refresh)
        self.across.activated.connect(lambda number: self._pick(0, number))
        self.up.activated.connect(lambda number: self._pick(1, number))
        probe.playback.compiler.changed.connect(self._refresh_if_shown)
        probe.playback.state_changed.connect(self._again.start)
        self.regions.picked.connect(self._try)

    def refresh(self) -> None:
        over = self.over.currentData()
        self._about.setText(_ABOUT[over])
        for choice in (self.across, self.up):
            self._form.setRowVisible(choice, over == "inputs")
        playback = self.probe.playback
        if playback.background and not playback.compiler.done:
            playback.compiler.start()
            self.regions.show_nothing("Compiling the engine…")
        elif over == "inputs":
            self._draw_plane()
        else:
            self._draw_floor()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def _inputs(self) -> list[Question]:
        return [question for question in self.probe.dials if question.kind == "input"]

    def _pick(self, axis: int, number: int) -> None:
        axes, question = [*self._axes, None][:2], self._inputs()[number]
        if axes[1 - axis] == question:
            axes[1 - axis] = axes[axis]
        axes[axis] = question
        self._picked = axes
        self.refresh()

    def _try(self, *places: float) -> None:
        self.probe.suppose(
            {q: self.probe.dials[q].at(x) for q, x in zip(self._axes, places, strict=False)}
        )

    def _choose_axes(self) -> None:
        """Until the designer picks, the curve in hand runs across."""
        inputs, option, shown = self._inputs(), self.tuning.option, self.tuning.plotted
        siblings = [shown, *map(self.tuning.effective, option.considerations)] if option else []
        near = [input_of(option, one) for one in siblings if option and one]
        wanted = dict.fromkeys([*self._picked, *near, *inputs])
        self._axes = [question for question in wanted if question in inputs][:2]
        labels = [(str(number), self.probe.dials[q].label) for number, q in enumerate(inputs)]
        for axis, choice in enumerate((self.across, self.up)):
            there = axis < len(self._axes)
            choice.offer(
                labels if there else [], str(inputs.index(self._axes[axis])) if there else ""
            )
            choice.setEnabled(there)

    def _draw_plane(self) -> None:
        self._choose_axes()
        if not self._axes:
            self.regions.show_nothing("Add a consideration to see where each option wins.")
            return
        dials = [self.probe.dials[question] for question in self._axes]
        project, utility = self.tuning.document.project, self.tuning.utility
        others = {q: value for q, value in self.probe.answers.items() if q not in self._axes}
        others |= implied_by(self._axes)
        wanted = self._axes, dials, others, self._asked(utility)
        if self._plane is None or wanted != self._plane_for:
            grids = np.tile(_CENTRES, SIDE), np.repeat(_CENTRES, SIDE)
            axes = zip(self._axes, dials, grids, strict=False)
            swept = {
                question: dial.low + grid * (dial.high - dial.low) for question, dial, grid in axes
            }
            measured = supposed(project, utility, {**others, **swept}, SIDE * SIDE)
            self._plane, self._plane_for = Judge(measured, SIDE * SIDE), wanted
        winners, scores = self._plane(project, utility, self.tuning.overrides)
        here = [
            dial.place_of(self.probe.answers[q]) for q, dial in zip(self._axes, dials, strict=True)
        ]
        self.regions.marker = here[0], [*here, 0.5][1]
        self.regions.set_frame(QRectF(0, 0, 1, 1), (dials[0], [*dials, Dial("")][1]))
        self._show(winners.reshape(SIDE, SIDE), scores.reshape(SIDE, SIDE))

    def _draw_floor(self) -> None:
        thinker, simulation = self.probe.thinker, self.probe.playback.simulation
        if thinker is None or simulation is None:
            self.regions.show_nothing("Play or step, with an agent that has this brain.")
            return
        utility, positions = thinker.decider.node, simulation.arena.agents.position
        level = simulation.arena.things.map
        playing, now = self.probe.playback.playing, thinker.decider.mind.state.now
        wanted = simulation, thinker.row, id(level), playing, self._asked(utility)
        behind = now != self._floor_time
        if (
            self._floor is None
            or wanted != self._floor_for
            or (behind and self._may_measure(self._floor))
        ):
            self._floor = Floor.of(thinker, level, positions, hurried=playing)
            self._floor_for, self._floor_time = wanted, now
        elif behind:
            self._again.start()
        floor, project = self._floor, self.tuning.document.project
        winners, scores = np.full(floor.free.shape, OUTSIDE), np.zeros(floor.free.shape)
        winners[floor.free], scores[floor.free] = floor.judge(
            project, utility, self.tuning.overrides
        )
        self.regions.marker = tuple(positions[thinker.row].tolist())
        self.regions.set_frame(QRectF(QPointF(*floor.bounds[:2]), QPointF(*floor.bounds[2:])), None)
        self._show(winners, scores)

    def _asked(self, utility: Utility) -> list[object]:
        """All that measuring depends on; the rest of a decider only changes the scores."""
        project = self.tuning.document.project
        return [
            (
                o.targets,
                o.condition,
                o.muted,
                [source_of(project, c).input for c in o.considerations],
            )
            for o in utility.options
        ]

    def _may_measure(self, floor: Floor) -> bool:
        return perf_counter() >= floor.stale_at and not self.tuning.document.in_gesture

    def _show(self, winners: Ints, scores: Floats) -> None:
        options = [
            (self.tuning.name_of(o), self.tuning.colour_of(o.id))
            for o in self.tuning.utility.options
        ]
        self.regions.show_winners(winners, scores, options)
