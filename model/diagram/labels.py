"""Finding each arrow's label a place on its line where it covers nothing."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from ..base import Point
from .diagram import Diagram, Link, LinkKey
from .rects import Rect, around, between

# What it costs to cover each sort of thing, against a unit of distance from the best place.
_TEXT, _TIP, _LINE, _BORDER = 5000.0, 900.0, 130.0, 160.0
_MOST_SPOTS = 60
_LOOSE = (16, 32, 48, 72, 100, 140)  # how far from its line a label may stand, if it has to


class _Labelled(Protocol):
    @property
    def label(self) -> Rect: ...


class LabelPlacer:
    def __init__(
        self,
        diagram: Diagram,
        pieces: dict[LinkKey, list[Rect]],
        tips: Iterable[Point],
        placed: Iterable[_Labelled],
    ) -> None:
        self._diagram = diagram
        self._numbers = {key: number for number, key in enumerate(pieces)}
        rows = [(*arrow.label, 2, _TEXT, -1) for arrow in placed]  # rect, margin, cost, owner
        rows += [(*tip, 0, 0, 9, _TIP, -1) for tip in tips]
        rows += [(*rect, 2, _TEXT, -1) for rect in diagram.notes.values()]
        for number, drawn in enumerate(pieces.values()):
            rows += [(*piece, 1, _LINE, number) for piece in drawn]
        for shape in diagram.shapes.values():
            rows.append((*shape.header, 3, _TEXT, -1))
            if shape.is_initial:
                rows.append((*shape.marker, 0, _TIP, -1))
            if shape.is_open:
                x, y, width, height = shape.rect
                sides = (x, y, 0, height), (x + width, y, 0, height), (x, y + height, width, 0)
                rows += [(*side, 3, _BORDER, -1) for side in sides]
        self._count = len(rows)
        table = np.array(rows + [(0,) * 7] * len(pieces), float)
        self._low = table[:, :2] - table[:, 4:5]
        self._high = table[:, :2] + table[:, 2:4] + table[:, 4:5]
        self._costs, self._owners = table[:, 5], table[:, 6]

    def place(self, link: Link, points: tuple[Point, ...]) -> tuple[Rect, Point]:
        """The label's rectangle, and the point of the line that it belongs to."""
        size = np.array([link.label.width, link.label.height])
        spots, upright, costs = self._spots(link, np.array(points, float))
        normals = np.where(upright[:, None], (1.0, 0.0), (0.0, 1.0))
        # Off centre, an upright line runs through the label's end, a level one along its edge.
        touching = np.where(upright, size[0] / 2 - 12, size[1] / 2)[:, None] * normals
        shifts = [(0 * normals, 0.0), (touching, 35.0), (-touching, 35.0)]
        area = around([between(points[0], point) for point in points])
        best = self._best(link, spots, costs, shifts, size, area.grown(size[0]))
        if best[0] >= _TIP:
            for by in _LOOSE:
                loose = touching + (by + 12 * upright[:, None]) * normals
                shifts += [(loose, 300.0 + 3 * by), (-loose, 300.0 + 3 * by)]
            best = self._best(
                link, spots, costs, shifts, size, area.grown(size[0] + _LOOSE[-1] + 20)
            )
        _, corner, anchor = best
        self._low[self._count], self._high[self._count] = corner - 2, corner + size + 2
        self._costs[self._count], self._owners[self._count] = _TEXT, -1
        self._count += 1
        x, y = anchor.tolist()
        return Rect(*corner.tolist(), *size.tolist()), (x, y)

    def _spots(self, link: Link, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points along the line, whether it is upright there, and how good a place each is."""
        steps = np.diff(points, axis=0)
        marks = np.append(0, np.cumsum(np.abs(steps).sum(axis=1)))
        length = marks[-1]
        wanted = min(length / 2 - 3, 170.0)  # On a long arrow it stays in sight of its state.
        if link.source == link.target:
            wanted = marks[min(2, len(marks) - 1)]
        stride = max(6.0, length / _MOST_SPOTS)
        along = np.arange(wanted % stride, max(length, stride), stride)
        spots = np.column_stack([np.interp(along, marks, points[:, axis]) for axis in (0, 1)])
        piece = np.clip(np.searchsorted(marks, along) - 1, 0, len(steps) - 1)
        costs = np.minimum(np.abs(along - wanted) * 0.4, 60 + np.abs(along - wanted) * 0.05)
        for bend in self._diagram.bends_of(link)[:1]:
            costs = np.abs(spots - bend).sum(axis=1) * 0.4
        return spots, steps[piece, 0] == 0, costs

    def _best(
        self,
        link: Link,
        spots: np.ndarray,
        costs: np.ndarray,
        shifts: list[tuple[np.ndarray, float]],
        size: np.ndarray,
        area: Rect,
    ) -> tuple[float, np.ndarray, np.ndarray]:
        low, high = self._low[: self._count], self._high[: self._count]
        near = (low[:, 0] < area.right) & (high[:, 0] > area.x)
        near &= (low[:, 1] < area.bottom) & (high[:, 1] > area.y)
        near &= self._owners[: self._count] != self._numbers[link.key]
        low, high = low[near], high[near]
        corners = np.concatenate([spots + shift for shift, _ in shifts]) - size / 2
        totals = np.concatenate([costs + extra for _, extra in shifts])
        wide, tall = (
            np.minimum(corners[:, [axis]] + size[axis], high[:, axis])
            - np.maximum(corners[:, [axis]], low[:, axis])
            for axis in (0, 1)
        )
        covered = np.where((wide > 0) & (tall > 0), 1 + wide * tall / 400, 0)
        totals += covered @ self._costs[: self._count][near]
        best = int(np.argmin(totals))
        return float(totals[best]), corners[best], spots[best % len(spots)]
