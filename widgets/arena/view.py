"""The arena: the scenario as it is placed, and then as it plays."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from ...engine.inputs import SetDoor
from ...model.base import Point
from ...model.maps import Door
from ...model.scenarios import Agent
from ..canvas import Pointer, Tool
from ..controls import ElidedLabel, column, line
from ..document import Document
from ..map.controls import button, command, menu_button, switch
from ..map.figures import body_for
from ..map.snapping import where
from ..map.surface import roomy
from ..map.tools.tool import dragged
from ..plain import menu_text
from ..playback import Playback
from ..theme import theme
from .canvas import ArenaCanvas

_NEXT_STATE = {"open": "closed", "closed": "open", "locked": "open"}
_VERBS = {"open": "Open", "closed": "Close", "locked": "Lock"}


class _Watching(Tool):
    """A click picks an agent or works a door; a drag pans."""

    def __init__(self, view: "ArenaView") -> None:
        self.view, self.canvas = view, view.canvas
        self._grabbed: QPointF | None = None
        self._panned = False

    def press(self, pointer: Pointer) -> None:
        """Agents move, so what counts is where they were when the button went down."""
        self._panned = False
        self._grabbed = None if self.view.click(where(pointer), pointer.shift) else pointer.at

    def double_click(self, pointer: Pointer) -> None:
        if self.canvas.door_at(where(pointer)) or self.canvas.stage.watched is None:
            self.press(pointer)
        else:
            self.view.follow.setChecked(True)

    def move(self, pointer: Pointer) -> None:
        canvas = self.canvas
        if self._grabbed is None:
            hand = canvas.describe(where(pointer))
            canvas.viewport().setCursor(Qt.CursorShape.PointingHandCursor if hand else self.cursor)
        elif self._panned or dragged(self._grabbed, pointer):
            self._panned = True
            canvas.pan(((pointer.at - self._grabbed) * canvas.zoom).toPoint())

    def release(self, pointer: Pointer) -> None:
        if self._grabbed is not None and not self._panned:
            self.view.watch(None)
        self._grabbed = None

    def cancel(self) -> None:
        self._grabbed = None
        self.view.follow.setChecked(False)


class ArenaView(QWidget):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self.document, self.playback = document, playback
        self.canvas = canvas = ArenaCanvas(document, playback)
        self.follow = switch(self, "Follow the watched agent", False, "crosshairs-gps", "C")
        self.follow.toggled.connect(self._keep_view)
        fit = command(self, "Fit the arena", self.fit_all, "fit-to-screen-outline", "F")
        command(self, "Watch the next agent", partial(self._watch_next, 1), key="]")
        command(self, "Watch the previous agent", partial(self._watch_next, -1), key="[")
        self.menu = QMenu("Overlays", self)
        self.menu.addActions(list(canvas.switches.values()))
        self.menu.addSeparator()
        canvas.overlays.offer(self.menu, "graph", "grown")
        self.title = ElidedLabel("", "muted")
        bar = QFrame()
        bar.setProperty("role", "bar")
        buttons = (
            button(self.follow, 22),
            menu_button(self.menu, "layers-outline", 22),
            button(fit, 22),
        )
        row = line(self.title, *buttons, owner=bar, spacing=2)
        row.setContentsMargins(8, 3, 4, 3)
        row.setStretch(0, 1)
        layout = column(self, spacing=0)
        layout.addWidget(bar)
        layout.addWidget(canvas, 1)
        self.setFocusProxy(canvas)
        self.setMinimumWidth(200)
        canvas.use(_Watching(self))
        canvas.panned.connect(partial(self.follow.setChecked, False))
        canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        canvas.customContextMenuRequested.connect(self._right_click)
        for signal in (playback.advanced, playback.watched_changed, theme.changed):
            signal.connect(self._refresh)
        document.changed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)
        document.settled.connect(self._keep_fitted)
        document.replaced.connect(self.fit_all)
        document.scenario_changed.connect(self.fit_all)
        self.fit_all()

    def fit_all(self) -> None:
        self.follow.setChecked(False)
        self._refresh()
        self.canvas.show_box(roomy(self.canvas.stage.extent()))

    def _keep_fitted(self) -> None:
        """Until the view is moved by hand, it grows with the map that is being drawn."""
        if self.canvas.fitted:
            self.canvas.show_box(roomy(self.canvas.stage.extent()))

    def _refresh(self) -> None:
        self.canvas.restage()
        if self.isVisible():
            self._keep_view()

    def showEvent(self, event: QShowEvent) -> None:
        self._keep_view()

    def _keep_view(self) -> None:
        stage = self.canvas.stage
        row = stage.watched
        if row is None:
            hint = "click an agent to watch it" if len(stage.figures) else "no agents yet"
            self.title.setText(f"Arena: {hint}")
            return
        states = stage.states(row)[0]
        self.title.setText(
            f"Watching {stage.names[row] or 'an agent'}" + f": {states}" * bool(states)
        )
        if self.follow.isChecked():
            self.canvas.look_at(QPointF(*stage.figures.positions[row]))

    def click(self, point: Point, shift: bool = False) -> bool:
        """Returns whether there was an agent or a door."""
        stage = self.canvas.stage
        if (row := stage.figures.row_at(point, self.canvas.lens)) is not None:
            self.watch(row)
            return True
        if found := self.canvas.door_at(point):
            door, state = found
            self.set_door(door, "locked" if shift and state != "locked" else _NEXT_STATE[state])
        return found is not None

    def watch(self, row: int | None) -> None:
        """Watch and select the agent in this row of the stage."""
        stage = self.canvas.stage
        if stage.running:
            self.playback.watch(None if row is None else int(stage.ids[row]))
        if row is not None:
            self.document.select([stage.placements[row]])
        elif self.document.selected(Agent):
            self.document.select(())

    def _watch_next(self, step: int) -> None:
        stage = self.canvas.stage
        if count := len(stage.figures):
            self.watch(0 if stage.watched is None else (stage.watched + step) % count)

    def set_door(self, door: Door, state: str) -> None:
        """Before a run there is nothing to work, so the door is selected instead."""
        if simulation := self.playback.simulation:
            simulation.apply(SetDoor(door.id, state))
            self.playback.advanced.emit()
        else:
            self.document.select([door.id])

    def _right_click(self, pixel: QPoint) -> None:
        at = self.canvas.to_scene(QPointF(pixel))
        menu = self.context_menu((at.x(), at.y()))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.canvas.viewport().mapToGlobal(pixel))

    def context_menu(self, point: Point) -> QMenu:
        menu, stage = QMenu(self), self.canvas.stage
        if (row := stage.figures.row_at(point, self.canvas.lens)) is not None:
            self.watch(row)
            agent = self.document.find(stage.placements[row], Agent)
            if agent and (brain := body_for(self.document.project, agent.archetype).brain):
                menu.addAction("Open its brain", partial(self.document.reveal, brain))
            if agent:
                menu.addAction("Show where it starts", partial(self.document.reveal, agent.id))
        elif stage.running and (found := self.canvas.door_at(point)):
            door, now = found
            for state, verb in _VERBS.items():
                verb = "Unlock" if (now, state) == ("locked", "closed") else verb
                text = menu_text(f"{verb} {door.name or 'the door'}")
                menu.addAction(text, partial(self.set_door, door, state)).setEnabled(state != now)
        menu.addSeparator()
        menu.addActions(self.actions())
        menu.addMenu(self.menu)
        return menu
