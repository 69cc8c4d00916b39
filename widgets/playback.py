"""Running the open project: play, pause, step, speed, and whom the panels watch."""

from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..model.scenarios import Agent
from .document import Document

if TYPE_CHECKING:
    from ..engine.simulation import Simulation

FRAME_MS = 16
SLICE_SECONDS = 0.012  # of each frame may go to simulating; the rest keeps the window alive


class Playback(QObject):
    advanced = Signal()  # `simulation` has stepped, taken an edit, or been made or dropped
    state_changed = Signal()  # `playing`, `speed` or `seed`
    watched_changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.simulation: Simulation | None = None  # None until the first play or step
        self.speed = 1.0
        self.seed = 0
        self.watched: int | None = None  # an agent's id in the simulation
        self._owed = self._last_frame = 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        document.replaced.connect(self.reset)
        document.scenario_changed.connect(self.reset)
        document.changed.connect(self._take_edit)
        document.selection_changed.connect(self._watch_selection)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        if self._start():
            self._owed, self._last_frame = 0.0, perf_counter()
            self._timer.start()
            self.state_changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.state_changed.emit()

    def step(self, ticks: int = 1) -> None:
        self.pause()
        if simulation := self._start():
            simulation.step(ticks)
            self.advanced.emit()

    def reset(self) -> None:
        self.pause()
        self.simulation = self.watched = None
        self.advanced.emit()
        self.watched_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.state_changed.emit()

    def set_seed(self, seed: int) -> None:
        self.seed = seed
        self.reset()

    def watch(self, agent: int | None) -> None:
        if agent != self.watched:
            self.watched = agent
            self.watched_changed.emit()

    def watched_with(self, brain_id: str) -> int | None:
        """The agent to show in this brain's editors: the watched one, or the first that has it."""
        agents = self.simulation.agents_with(brain_id) if self.simulation else []
        return self.watched if self.watched in agents else next(iter(agents), None)

    def _start(self) -> "Simulation | None":
        from ..engine.simulation import Simulation  # numba would slow the window's start

        scenario = self.document.scenario
        if self.simulation is None and scenario is not None:
            self.simulation = Simulation(self.document.project, scenario.id, self.seed)
            self._watch_selection()
            self.advanced.emit()
        return self.simulation

    def _frame(self) -> None:
        simulation, now = self.simulation, perf_counter()
        if simulation is None:
            return
        self._owed += min(now - self._last_frame, 0.1) * self.speed * simulation.scenario.rate
        self._last_frame = now
        if self._owed < 1:
            return
        while self._owed >= 1 and perf_counter() - now < SLICE_SECONDS:
            simulation.step()
            self._owed -= 1
        self._owed = min(self._owed, 1.0)  # A slow machine runs slowly; it does not fall behind.
        self.advanced.emit()
        if simulation.finished:
            self.pause()

    def _take_edit(self) -> None:
        if self.simulation is not None:
            self.simulation.edit(self.document.project)
            self.advanced.emit()

    def _watch_selection(self) -> None:
        placed = self.document.selected(Agent)
        if placed and self.simulation:
            self.watch(self.simulation.agent_placed_as(placed[0].id))
