"""A way to watch brains at work, for recording and explaining. A witness changes nothing."""

from typing import TYPE_CHECKING

from ..arrays import Ints

if TYPE_CHECKING:
    from .decider import Decider, Verdict
    from .interpreter import Departure, Interpreter
    from .program import Listeners


class Witness:
    """Each method is called before the step that it names has had any effect."""

    def handed(self, rows: Ints, event: str) -> None:
        """These agents' charts are about to handle an event."""

    def weighing(self, chart: "Interpreter", rows: Ints, listeners: "Listeners") -> None:
        """These transitions are about to be tried, where their states are active."""

    def taking(self, chart: "Interpreter", rows: Ints, departure: "Departure") -> None:
        """These agents are about to take these transitions."""

    def decided(self, decider: "Decider", rows: Ints, verdict: "Verdict") -> None:
        """A decider has thought, and is about to act on it."""
