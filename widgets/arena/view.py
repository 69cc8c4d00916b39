"""The arena."""

from PySide6.QtWidgets import QWidget

from ..document import Document
from ..playback import Playback


class ArenaView(QWidget):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self.document, self.playback = document, playback
