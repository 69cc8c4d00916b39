"""The arena with its overlays as a picture, made without a window."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QApplication

from ...engine.simulation import Simulation
from ...model.errors import ProjectError
from ..map.lens import Lens
from ..map.marks import paint_scale
from ..map.surface import roomy
from .live import LiveStage
from .painting import AT_FIRST, Action, paint_scenery

LONGER_SIDE = 1000  # pixels, before `SHARPNESS`
SHARPNESS = 2
_MARGIN = 44


def picture_of(simulation: Simulation, watched: int | None = None) -> QImage:
    """The whole of the first world. `watched` is an agent's id."""
    if QApplication.instance() is None:  # Fonts and icons need one; it need not have a display.
        QApplication(["mindyard", "-platform", "offscreen"])
    stage = LiveStage(simulation, watched)
    box = roomy(stage.extent())
    sides = (box[2] - box[0], box[3] - box[1])
    inner = (LONGER_SIDE - 2 * _MARGIN) / max(sides)
    width, height = (max(math.ceil(side * inner - 1e-6) + 2 * _MARGIN, 420) for side in sides)
    lens = Lens.fitting(box, width, height, _MARGIN)
    image = QImage(width * SHARPNESS, height * SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    with QPainter(image) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        paint_scenery(painter, lens, stage, AT_FIRST)
        Action(painter, lens, stage, AT_FIRST | {"names"}).paint()
        paint_scale(painter, lens)
    return image


def save_picture(simulation: Simulation, path: Path | str, watched: int | None = None) -> None:
    """The name's ending chooses the format. Raises ProjectError."""
    path, image, encoded = Path(path), picture_of(simulation, watched), QBuffer()
    writer = QImageWriter(encoded, path.suffix[1:].lower().encode() or b"png")
    if not writer.write(image):
        raise ProjectError(
            f"{path}: cannot write that kind of picture; end the name in .png or .jpg"
        )
    try:
        path.write_bytes(encoded.data().data())
    except OSError as error:
        raise ProjectError(f"{path}: cannot be written: {error.strerror}") from None
