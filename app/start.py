"""Starting the editor, and keeping it alive."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from ..model.errors import ProjectError
from ..model.project import Project
from ..widgets import dialogs
from ..widgets.preparation import Compiler, engine_stamp
from ..widgets.theme import DARK, LIGHT, theme
from .settings import Settings
from .window import Window

COLLECT_MS = 500


def run_editor(opened: tuple[Project, Path] | None) -> int:
    qInstallMessageHandler(_leave_without_aborting)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    application.setApplicationName("Mindyard")
    theme.apply(DARK if Settings().dark else LIGHT)
    window = Window()
    sys.excepthook = ErrorReporter(window)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    _collect_garbage_here(application)
    window.show()
    if opened:
        window.file.adopt(*opened)
    QTimer.singleShot(0, window, lambda: _compile_once(window.playback.compiler, window.settings))
    return application.exec()


def _leave_without_aborting(kind: QtMsgType, _: object, message: str) -> None:
    """Where no window can open, Qt aborts and advises reinstalling."""
    if kind == QtMsgType.QtFatalMsg:
        print(
            "Error: the display cannot be used, so the editor cannot open. "
            "To simulate without a window, use: mindyard run PROJECT",
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)
    if "xcb-cursor" not in message:  # Qt blames it for any failure; we have checked it is there.
        print(message, file=sys.stderr)


def _compile_once(compiler: Compiler, settings: Settings) -> None:
    """Begin before the first Play. A cache that has since vanished is filled by Play's thread."""
    stamp = engine_stamp()
    compiler.done = settings.compiled == stamp
    compiler.succeeded.connect(lambda: setattr(settings, "compiled", stamp))
    compiler.start()


class ErrorReporter:
    """Shows an exception that nothing caught. The same fault gets one dialog, not one a frame."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._seen: set[str] = set()

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        report = "".join(traceback.format_exception(kind, error, trace))
        place = "".join(traceback.format_tb(trace)[-1:])
        if isinstance(error, ProjectError):
            self._tell("That cannot be done.", str(error), "")
            return
        summary = f"{kind.__name__}: {error}"[:300]
        self.window.document.message.emit(f"Something went wrong. {summary}")
        if place not in self._seen:
            self._seen.add(place)
            print(report, file=sys.stderr)
            advice = "Your work is still open and can be saved. The details are for a bug report."
            self._tell("Something went wrong inside Mindyard.", f"{summary}\n\n{advice}", report)

    def _tell(self, headline: str, detail: str, report: str) -> None:
        """Later: the exception may have come from painting, or from another thread."""
        QTimer.singleShot(
            0, self.window, lambda: dialogs.tell(self.window, headline, detail, report)
        )


def _collect_garbage_here(application: QApplication) -> None:
    """Left to itself the collector may run on a worker thread, and destroy Qt objects there."""

    def collect() -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        if due := [age for age, (count, limit) in enumerate(counts) if count > limit]:
            gc.collect(due[-1])

    gc.disable()
    gc.freeze()  # What has been imported need not be looked through again.
    timer = QTimer(application, interval=COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
