"""What has happened lately in the run: transitions, choices, events and Log actions."""

from collections import deque
from itertools import takewhile
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit

from ...engine.journal import Entry
from ...model.charts import State
from ...model.tree import enclosing
from ...model.wording import label, name_of
from ..document import Document
from ..node_icons import severity_icon
from ..playback import Playback
from .places import Line, Places

if TYPE_CHECKING:
    from ...engine.simulation import Simulation

KEPT = 1000  # lines
REFRESH_MS = 200
MOST_NAMED = 3  # agents in one line


class LogPanel(Places):
    """Follows the newest line, unless it has been scrolled away from the end."""

    def __init__(self, document: Document, playback: Playback) -> None:
        empty = "Press Play. Transitions, choices, events and Log actions appear here."
        super().__init__(document, [80, 140], empty)
        self.playback = playback
        self.filter = QLineEdit(placeholderText="Filter by agent or words", clearButtonEnabled=True)
        self.filter.setFixedWidth(200)
        self._all: deque[Line] = deque(maxlen=KEPT)
        self._newest: Entry | None = None
        self._soon = QTimer(self, singleShot=True, interval=REFRESH_MS)
        self._soon.timeout.connect(self.refresh)
        self.filter.textChanged.connect(self._show_matching)
        playback.advanced.connect(self._refresh_soon)

    def refresh(self) -> None:
        simulation = self.playback.simulation
        entries = simulation.journal.entries if simulation else deque()
        fresh = list(takewhile(lambda entry: entry is not self._newest, reversed(entries)))
        if len(fresh) == len(entries):  # Another run, or one that has been rewound.
            self._all.clear()
        elif not fresh:
            return
        self._newest = entries[-1] if entries else None
        if simulation:
            self._all.extend(_line(simulation, entry) for entry in reversed(fresh[:KEPT]))
        self._show_matching()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _show_matching(self) -> None:
        wanted, bar = self.filter.text().casefold().strip(), self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        self.show_lines([line for line in self._all if wanted in " ".join(line.cells).casefold()])
        if following:
            self.scrollToBottom()


def _line(simulation: "Simulation", entry: Entry) -> Line:
    project, text = simulation.project, entry.text
    who = ", ".join(simulation.arena.agents.name[entry.rows[:MOST_NAMED]])
    if len(entry.rows) > MOST_NAMED:
        who = f"{len(entry.rows):,} agents"
    if entry.kind == "transition" and (state := enclosing(project, entry.node, State)):
        text = f"{label(project, state)}: {name_of(project, entry.node)}"
    elif entry.kind == "choice":
        text = f"Chose {name_of(project, entry.node)}"
    elif entry.kind == "event":
        text = f"Event {text}"
    picture = severity_icon("warning") if entry.kind == "fault" else None
    return Line((f"{entry.time / 1e6:.2f} s", who, text), entry.node, picture)
