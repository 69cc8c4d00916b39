"""The old future beside the new one, while an edit is being compared."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from ...engine.history.timeline import Timeline
from ..map.legend import Entry
from ..map.lens import DASHED, DOTTED, draw_segments, pen, square
from ..theme import faded, theme
from .live import LiveStage
from .painting import Action

MOST_DRAWN, MOST_LABELLED = 300, 12


def paint(action: Action) -> list[Entry]:
    stage, painter, lens = action.stage, action.painter, action.lens
    timeline = stage.simulation.recorder if isinstance(stage, LiveStage) else None
    comparison = timeline.comparison if isinstance(timeline, Timeline) else None
    if comparison is None:
        return []
    old, colour = LiveStage(comparison.old.simulation), theme.colours.text
    own = dict(zip(stage.ids.tolist(), range(len(stage.ids)), strict=True))
    figures, sizes, moved = old.figures, old.figures.sizes(lens), []
    for row in np.flatnonzero(lens.shows(figures.positions, 20)).tolist():
        twin = own.get(int(old.ids[row]))
        if twin is None or (figures.positions[row] != stage.figures.positions[twin]).any():
            moved.append((row, twin))
    for row, twin in moved[:MOST_DRAWN]:
        at, size, facing = lens.pixel(figures.positions[row]), sizes[row], figures.facings[row]
        if twin is not None and (len(moved) <= MOST_LABELLED or twin == stage.watched):
            tie = np.array([[figures.positions[row], stage.figures.positions[twin]]])
            draw_segments(painter, lens, tie, pen(faded(colour, 0.5), 1, DOTTED))
        painter.setPen(pen(faded(colour, 0.9), 1.3, DASHED))
        painter.setBrush(faded(figures.colour(row), 0.3))
        painter.drawEllipse(square(at, size))
        painter.setPen(pen(faded(colour, 0.9), 1.3, Qt.PenStyle.SolidLine))
        painter.drawLine(at, at + QPointF(np.cos(facing), np.sin(facing)) * (size + 3))
        states = old.states(row)[0]
        if (
            len(moved) <= MOST_LABELLED
            and states
            and (twin is None or states != stage.states(twin)[0])
        ):
            action.labels.caption(f"was {states}", at + QPointF(0, size + 10), theme.colours.muted)
    return [Entry("ring", colour, "Before the edit")]
