"""What the running simulation has written to its log."""

from ..document import Document
from ..playback import Playback
from .places import Places


class LogPanel(Places):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__(document, [70, 130], "Press Play. What Log actions write appears here.")
