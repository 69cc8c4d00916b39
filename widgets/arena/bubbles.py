"""Speech bubbles."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainterPath, QPolygonF

from ...engine.arena.groups.speech import SAID, SAID_AT, TRANSCRIPT
from ...engine.clock import SECOND
from ..map.labels import small_font
from ..map.lens import pen
from .live import LiveStage
from .painting import Action

_PAPER, _INK = "#fffdf5", "#1d222b"  # in either theme, so that speech is not taken for a label
_WRAPPED = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
_WIDEST, _TAIL = 170, 7  # pixels
_MOST_BUBBLES, _MOST_LETTERS, _STACKED = 12, 120, 4
_LETTERS_A_SECOND = 15


def paint(action: Action) -> None:
    stage = action.stage
    if not isinstance(stage, LiveStage) or not stage.arena.worlds[TRANSCRIPT][0]:
        return
    agents, rows = stage.arena.agents, np.array(action.in_view, np.int64)
    said, ages = agents[SAID][stage.rows], stage.arena.now - agents[SAID_AT][stage.rows]
    rows = rows[said[rows] != ""]
    for row in rows[np.argsort(ages[rows], kind="stable")][:_MOST_BUBBLES].tolist():
        text = said[row][:_MOST_LETTERS] + "…" * (len(said[row]) > _MOST_LETTERS)
        if ages[row] < (2 + len(text) / _LETTERS_A_SECOND) * SECOND:
            _paint_bubble(action, row, text)


def _paint_bubble(action: Action, row: int, text: str) -> None:
    painter, font = action.painter, small_font(pixels=12)
    words = QFontMetricsF(font).boundingRect(QRectF(0, 0, _WIDEST, 200), _WRAPPED, text)
    size = QRectF(0, 0, min(words.width(), _WIDEST) + 14, words.height() + 8)
    mouth = action.at(row) - QPointF(0, action.sizes[row] + 2)
    # Over the speaker, or higher where that is taken, or under one at the top of the view.
    lifts = [_TAIL + size.height() / 2 + step * (size.height() + 3) for step in range(_STACKED)]
    lifts.append(-lifts[0] - 2 * action.sizes[row] - 4)
    spots = (action.labels.kept_in(size, mouth - QPointF(0, lift)) for lift in lifts)
    spot = next((one for one in spots if one.top() >= 0 and action.labels.claim(one)), None)
    if spot is None:
        return
    if spot.top() > mouth.y():
        mouth += QPointF(0, 2 * action.sizes[row] + 4)
    root = QPointF(min(max(mouth.x(), spot.left() + 11), spot.right() - 11), spot.center().y())
    outline, tail = QPainterPath(), QPainterPath()
    outline.addRoundedRect(spot, 7, 7)
    tail.addPolygon(QPolygonF([root - QPointF(6, 0), mouth, root + QPointF(6, 0)]))
    painter.setPen(pen(action.stage.figures.colour(row), 1.2))
    painter.setBrush(QColor(_PAPER))
    painter.drawPath(outline.united(tail))
    painter.setFont(font)
    painter.setPen(QColor(_INK))
    painter.drawText(spot.adjusted(6, 3, -6, -3), _WRAPPED, text)
