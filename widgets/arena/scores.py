"""Drawing utility scores: bars by an agent, and lines to the targets that it weighed."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from ...engine.arrays import Floats
from ..map.labels import Labels, small_font
from ..map.lens import DOTTED, NO_PEN, Lens, draw_segments, pen
from ..theme import faded, theme
from .stage import Score

Caption = tuple[str, QPointF, str]  # text, place and colour

_MOST_BARS, _MOST_TARGETS, _MOST_CAPTIONS = 5, 16, 4
_CARD_WIDTH, _CARD_ROW = 124, 16  # pixels


def best_of_each(scores: Sequence[Score]) -> list[Score]:
    """The leading options, in the designer's order, so that bars do not swap places."""
    best: dict[int, Score] = {}
    for score in scores:
        best.setdefault(score.number, score)
    return sorted(list(best.values())[:_MOST_BARS], key=lambda score: score.number)


def _room(
    labels: Labels, agent: QPointF, clear: float, label: QRectF, size: QSizeF
) -> QRectF | None:
    """Over the agent's label if there is room, or else under or beside the agent."""
    across, down = size.width() / 2, size.height() / 2
    top, bottom = min(label.top(), agent.y() - clear), max(label.bottom(), agent.y() + clear)
    aside = max(clear, label.width() / 2) + across + 3
    for centre in (
        QPointF(agent.x(), top - down - 2),
        QPointF(agent.x(), bottom + down + 2),
        agent + QPointF(aside, 0),
        agent - QPointF(aside, 0),
    ):
        spot = labels.kept_in(QRectF(QPointF(), size), centre)
        if labels.lens.frame.contains(spot) and labels.claim(spot):
            return spot
    return None


def _paint_backing(painter: QPainter, spot: QRectF) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(faded(theme.colours.panel, 0.88))
    painter.drawRoundedRect(spot, 4, 4)


def paint_small_bars(
    labels: Labels, agent: QPointF, clear: float, label: QRectF, scores: Sequence[Score]
) -> None:
    bars, painter = best_of_each(scores), labels.painter
    spot = _room(labels, agent, clear, label, QSizeF(38, 4 * len(bars) + 5))
    if spot is None:
        return
    _paint_backing(painter, spot)
    for line, bar in enumerate(bars):
        area = QRectF(spot.left() + 3, spot.top() + 3 + 4 * line, max(32 * bar.share, 1), 3)
        painter.fillRect(area, faded(theme.colours.nth(bar.number), 1.0 if bar.chosen else 0.55))


def paint_score_card(
    labels: Labels, agent: QPointF, clear: float, label: QRectF, scores: Sequence[Score]
) -> None:
    """Bars with names and numbers. The chosen option is in bold."""
    bars, painter, colours = best_of_each(scores), labels.painter, theme.colours
    spot = _room(labels, agent, clear, label, QSizeF(_CARD_WIDTH, _CARD_ROW * len(bars) + 6))
    if spot is None:
        return
    _paint_backing(painter, spot)
    for line, bar in enumerate(bars):
        row = QRectF(spot.left() + 5, spot.top() + 2 + _CARD_ROW * line, _CARD_WIDTH - 10, 13)
        track = QRectF(row.left(), row.bottom(), row.width(), 2)
        painter.fillRect(track, faded(colours.muted, 0.2))
        track.setWidth(row.width() * bar.share)
        painter.fillRect(track, QColor(colours.nth(bar.number)))
        painter.setFont(font := small_font(bar.chosen, 10))
        painter.setPen(QColor(colours.text if bar.chosen else colours.muted))
        name = " ".join(bar.option[:100].split())
        name = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideRight, row.width() - 30)
        painter.drawText(row, Qt.AlignmentFlag.AlignLeft, name)
        painter.drawText(row, Qt.AlignmentFlag.AlignRight, _number(bar.score))


def paint_targets(
    painter: QPainter, lens: Lens, agent: Floats, scores: Sequence[Score]
) -> list[Caption]:
    """The better the score, the heavier the line. Returns the numbers to write by the best."""
    aimed = [(score, score.target) for score in scores if score.target][:_MOST_TARGETS]
    for score, target in reversed(aimed):
        colour = faded(theme.colours.nth(score.number), 0.3 + 0.6 * score.share)
        stroke = pen(colour, 1 + 2 * score.share, Qt.PenStyle.SolidLine if score.chosen else DOTTED)
        draw_segments(painter, lens, np.array([[agent, target]]), stroke)
        painter.setPen(pen(colour, 5 + 2 * score.chosen))
        painter.drawPoint(lens.pixel(target))
    return [
        (_number(score.score), lens.pixel(target), theme.colours.nth(score.number))
        for score, target in aimed[:_MOST_CAPTIONS]
        if score.score > 0
    ]


def _number(score: float) -> str:
    return f"{score:.2f}" if score < 10 else f"{score:.3g}"
