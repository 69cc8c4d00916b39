"""The main window: it puts the parts together, and holds no logic of theirs."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QToolBar,
    QToolButton,
    QWidget,
)

from ..model import files
from ..model.base import Node
from ..model.project import new_project
from ..widgets.document import Document
from ..widgets.inspector.panel import Inspector
from ..widgets.panels.palette import Palette
from ..widgets.panels.project_tree import ProjectTree
from ..widgets.panels.reports import Reports
from ..widgets.panels.transport import Progress, Transport
from ..widgets.panels.welcome import Welcome
from ..widgets.plain import menu_text
from ..widgets.playback import Playback
from ..widgets.theme import DARK, LIGHT, icon, logo, theme
from .actions import Actions
from .debugging import Debugging
from .editing import Editing
from .evidence import Evidence
from .exchange import Exchange
from .guide.steps import first_project
from .project_file import ProjectFile
from .recovery import Recovery
from .settings import Settings
from .workspace import Workspace

MESSAGE_MS = 8000
LAYOUT_VERSION = 2
ROOMY = QSize(1600, 940)  # On a screen too small for this, the window starts maximised.
Area = Qt.DockWidgetArea


class Window(QMainWindow):
    def __init__(self, background: bool = True) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(logo())
        self.settings = Settings()
        self.document = document = Document(parent=self)
        self.playback = playback = Playback(document, self, background)
        self.file = ProjectFile(document, self.settings, self)
        self.recovery = Recovery(self.file, self.settings.folder / "recovery")
        self.welcome = Welcome()
        self.workspace = Workspace(document, playback)
        self.tree = ProjectTree(document)
        self.inspector = Inspector(document)
        self.reports = Reports(document, playback)
        self.transport = Transport(document, playback)
        self.editing = Editing(document, self.workspace, self.tree, self.inspector)
        self.exchange = Exchange(self.file, self.workspace)
        self.debugging = Debugging(self)
        self.evidence = Evidence(self)
        self.has_project = False
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace)
        self.setCentralWidget(self._pages)
        self.docks = [
            self._dock("Project", self.tree),
            self._dock("Inspector", self.inspector),
            self._dock("Problems and Log", self.reports),
        ]
        self.panels: dict[str, QWidget] = {dock.windowTitle(): dock for dock in self.docks}
        self.panels |= {"Editor": self.workspace.editor_side, "Arena": self.workspace.arena}
        self.why_dock = self._dock("Why?", self.debugging.why)
        self.commands = Actions(self)
        self._add_open_menus()
        self.toolbar = self._make_toolbar()
        self.statusBar().addPermanentWidget(Progress(playback))
        self._connect()
        self.resize(ROOMY.boundedTo(self.screen().availableSize() * 0.9))
        if not self.restoreGeometry(self.settings.layout("geometry")) and self.size() != ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._show_welcome()

    def _dock(self, title: str, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        if panel is self.reports:  # Its tabs are title enough.
            dock.setTitleBarWidget(QWidget())
        return dock

    def _add_open_menus(self) -> None:
        menu, before = self.commands.menus["File"], self.commands.menus["File"].actions()[2]
        self.recent_menu, samples = QMenu("Open Recent", menu), QMenu("Open Sample", menu)
        for name, path in files.samples().items():
            samples.addAction(name.capitalize(), partial(self.file.open, path))
        menu.insertMenu(before, self.recent_menu)
        menu.insertMenu(before, samples)
        menu.aboutToShow.connect(self._list_recent)
        self.commands.menus["File/Open Sample"] = samples

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self.settings.recent:
            self.recent_menu.addAction(menu_text(str(path)), partial(self.file.open, path))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())

    def _make_toolbar(self) -> QToolBar:
        bar = QToolBar("Toolbar", self, movable=False)
        bar.setObjectName("transport")
        bar.setIconSize(QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        for names in (("new", "open", "save"), ("undo", "redo")):
            bar.addActions([self.commands[name] for name in names])
            bar.addSeparator()
        bar.addActions([self.commands[name] for name in ("play", "step back", "step", "reset")])
        bar.addWidget(self.transport)
        spring = QWidget()
        spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(spring)
        bar.addAction(self.commands["find anything"])
        for name in ("find anything", "play"):
            button = bar.widgetForAction(self.commands[name])
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setProperty("role", "primary")
        button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 54)
        return bar

    def _connect(self) -> None:
        document = self.document
        self.welcome.new_asked.connect(self.file.new)
        self.welcome.guide_asked.connect(self.start_guide)
        self.welcome.open_asked.connect(self.file.open)
        self.welcome.file_chosen.connect(self.file.open)
        self.file.opened.connect(self.workspace.begin)
        self.workspace.subject_changed.connect(self.inspector.fall_back_on)
        self.workspace.subject_changed.connect(self.tree.show_subject)
        self.playback.state_changed.connect(self._show_playing)
        document.replaced.connect(self._show_workspace)
        document.message.connect(self._say)
        for signal in (document.file_changed, document.selection_changed, document.settled):
            signal.connect(self.update_actions)
        document.undo_stack.indexChanged.connect(self.update_actions)

    def update_actions(self) -> None:
        self.commands.refresh(self.has_project)
        title = self.document.title.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title}[*] – Mindyard" if self.has_project else "Mindyard[*]")
        self.setWindowModified(self.document.modified)
        stack = self.document.undo_stack
        for name, step in (("undo", stack.undoText()), ("redo", stack.redoText())):
            self.commands[name].setText(menu_text(f"{name.capitalize()} {step}".strip()))

    def start_guide(self) -> None:
        if self.file.may_discard():
            self.file.adopt(first_project(), None)
            self.workspace.guide.begin()

    def close_project(self) -> None:
        if self.file.may_discard():
            self._keep_layout()
            self.file.adopt(new_project(), None)
            self._show_welcome()

    def shows(self, panel: QWidget) -> bool:
        return not panel.isHidden()

    def toggle_panel(self, panel: QWidget) -> None:
        panel.setHidden(self.shows(panel))
        halves = (self.workspace.editor_side, self.workspace.arena)
        if not any(map(self.shows, halves)):
            halves[panel is halves[0]].show()

    def show_report(self, tab: QWidget) -> None:
        self.docks[2].show()
        self.reports.setCurrentWidget(tab)

    def find_usages(self) -> None:
        for node in self.document.selected(Node)[:1]:
            self.reports.find_usages(node)
            self.show_report(self.reports.usages)

    def show_palette(self) -> None:
        Palette(self.document if self.has_project else None, self._every_action(), self)

    def _every_action(self) -> Iterator[tuple[str, QAction]]:
        for path, menu in self.commands.menus.items():
            yield from ((path.replace("/", " › "), action) for action in menu.actions())
        for title, part in (("Editor", self.workspace.editor), ("Arena", self.workspace.arena)):
            if part and part.isVisible():
                found = part.findChildren(QAction)
                yield from ((title, action) for action in {a.text(): a for a in found}.values())

    def reset_layout(self) -> None:
        self.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        areas = (Area.LeftDockWidgetArea, Area.RightDockWidgetArea, Area.BottomDockWidgetArea)
        for dock, area in zip(self.docks, areas, strict=True):
            self.addDockWidget(area, dock)
        self.setTabPosition(Area.RightDockWidgetArea, QTabWidget.TabPosition.North)
        self.addDockWidget(Area.RightDockWidgetArea, self.why_dock)
        self.tabifyDockWidget(self.docks[1], self.why_dock)
        self.why_dock.hide()  # until it is asked for
        for panel in (*self.panels.values(), self.toolbar):
            panel.show()
        widths = [max(170, self.width() // 8), max(300, self.width() // 5)]
        self.resizeDocks(self.docks[:2], widths, Qt.Orientation.Horizontal)
        self.resizeDocks(self.docks[2:], [self.height() // 4], Qt.Orientation.Vertical)
        self.workspace.share_evenly()

    def switch_theme(self) -> None:
        self.settings.dark = not theme.colours.dark
        theme.apply(DARK if self.settings.dark else LIGHT)

    def show_about(self) -> None:
        about = f"Mindyard {version('mindyard')}\nA desktop studio for game AI. MIT licence."
        QMessageBox.about(self, "About Mindyard", about)

    def _show_welcome(self) -> None:
        self.has_project = False
        for part in (*self.docks, self.why_dock, self.toolbar):
            part.hide()
        self.welcome.refresh(self.settings.recent)
        self._pages.setCurrentWidget(self.welcome)
        self.update_actions()

    def _show_workspace(self) -> None:
        if not self.has_project:
            self.has_project = True
            self._pages.setCurrentWidget(self.workspace)
            self.reset_layout()
            self.restoreState(self.settings.layout("docks"), LAYOUT_VERSION)
            self.workspace.splitter.restoreState(self.settings.layout("splitter"))

    def _keep_layout(self) -> None:
        self.settings.keep_layout("geometry", self.saveGeometry())
        if self.has_project:
            self.settings.keep_layout("docks", self.saveState(LAYOUT_VERSION))
            self.settings.keep_layout("splitter", self.workspace.splitter.saveState())

    def _show_playing(self) -> None:
        word = "Pause" if self.playback.playing else "Play"
        if self.commands["play"].text() != word:
            self.commands["play"].setText(word)
            self.commands["play"].setIcon(icon(word.lower()))

    def _say(self, text: str) -> None:
        self.statusBar().showMessage(text, MESSAGE_MS)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        # Later, because the program that the files came from waits until this returns.
        QTimer.singleShot(0, self, partial(self.exchange.take, _dropped_files(event.mimeData())))
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.file.may_discard())
        if event.isAccepted():
            self._keep_layout()
            self.recovery.close()
            self.evidence.lab.shut_down()
            self.playback.shut_down()


def _dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
