"""Scoring options against their targets. The numbers are kept, and are the explanation."""

from dataclasses import dataclass

import numpy as np

from ....model.curves import KINDS
from ....model.tree import find
from ....model.work import Consideration, Option
from ...arrays import Bools, Floats, Ints
from ..compiler import Compiler
from .kernels import respond

_SETTINGS = ("slope", "exponent", "x_shift", "y_shift")


class Axis:
    """A compiled consideration."""

    def __init__(self, node: Consideration, compiler: Compiler) -> None:
        self.node, self.mind = node, compiler.mind
        self.source = find(compiler.project, node.same_as, Consideration) or node
        self.input = compiler(self.source).get("input")  # With none, it vetoes.
        self.dear = bool(self.input and self.input.dear)

    def normalised(self, rows: Ints, raw: Floats) -> Floats:
        source, tuned = self.source, self.mind.tuned
        low = tuned(f"{source.id}.low", source.low, rows)
        span = tuned(f"{source.id}.high", source.high, rows) - low
        with np.errstate(all="ignore"):  # An empty range is a threshold.
            return np.where(span == 0, raw >= low, (raw - low) / span).clip(0, 1)

    def response(self, rows: Ints, x: Floats) -> Floats:
        curve, path = self.source.curve, f"{self.source.id}.curve"
        if curve.kind == "points":
            return curve(x)
        tuned = [self.mind.tuned(f"{path}.{s}", getattr(curve, s), rows) for s in _SETTINGS]
        settings = np.column_stack(np.broadcast_arrays(*tuned))
        return respond(KINDS.index(curve.kind), settings, curve.exact_ends, x)


@dataclass
class Candidates:
    """One option's candidates. The tables have a row for each axis, with NaN where unscored."""

    option: Option
    owner: Ints  # positions in the rows that think
    target: Ints
    allowed: Bools  # by its condition
    cooling: Bools
    raw: Floats
    normalised: Floats
    response: Floats
    factor: Floats  # the response, after compensation
    weight: Floats
    bonus: Floats  # momentum, as a multiplier
    score: Floats  # so far: an upper bound until every axis is in


class Scorer:
    """A compiled option."""

    def __init__(self, node: Option, compiler: Compiler, compensation: bool) -> None:
        self.node, self.mind, self.parts = node, compiler.mind, compiler(node)
        self.axes = [Axis(consideration, compiler) for consideration in node.considerations]
        self.make_up = 1 - 1 / len(self.axes) if compensation and self.axes else 0.0

    def candidates(self, rows: Ints, own_targets: Ints, at: Floats | None) -> Candidates:
        """With no axis scored yet."""
        if not self.parts.sound or self.node.muted:
            owner, target = rows[:0], rows[:0]
        elif targets := self.parts.get("targets"):
            sets = targets(rows, at=at)
            owner, target = sets.owner, sets.member
        else:
            owner, target = np.arange(len(rows)), own_targets
        size, condition = len(owner), self.parts.get("condition")
        allowed = np.ones(size, np.bool_)
        if condition and size:
            allowed = condition(rows[owner], target, at=None if at is None else at[owner])
        weight = self.mind.tuned(f"{self.node.id}.weight", self.node.weight, rows[owner])
        weights = np.maximum(np.full(size, weight), 0)
        tables = np.full((4, len(self.axes), size), np.nan)
        cooling, bonus = np.zeros(size, np.bool_), np.ones(size)
        return Candidates(
            self.node, owner, target, allowed, cooling, *tables, weights, bonus, weights * allowed
        )

    def score(
        self,
        found: Candidates,
        rows: Ints,
        at: Floats | None,
        dear: bool,
        only: Bools | bool = True,
    ) -> None:
        """Multiply in the cheap axes or the dear ones, for the candidates still above 0."""
        for number, axis in enumerate(self.axes):
            (live,) = ((found.score > 0) & only).nonzero() if axis.dear == dear else ((),)
            if not len(live):
                continue
            if axis.input is None:
                found.score[live] = 0
                continue
            owner = found.owner[live]
            raw = axis.input(rows[owner], found.target[live], at=None if at is None else at[owner])
            x = axis.normalised(rows[owner], raw)
            y = axis.response(rows[owner], x)
            factor = y + (1 - y) * self.make_up * y
            found.raw[number, live], found.normalised[number, live] = raw, x
            found.response[number, live], found.factor[number, live] = y, factor
            found.score[live] *= factor
