"""One agent's share of a think, as plain data."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Ints
from .scoring import Candidates

Standing = Literal["scored", "vetoed", "condition false", "cooling down", "could not win"]


@dataclass(frozen=True)
class Factor:
    consideration: str
    raw: float
    normalised: float
    response: float
    factor: float


@dataclass(frozen=True)
class Line:
    """One option against one target. `factors` lacks those that were not needed."""

    option: str
    target: int
    standing: Standing
    factors: tuple[Factor, ...]
    weight: float
    bonus: float
    score: float
    chosen: bool


@dataclass(frozen=True)
class UtilityExplanation:
    time: int  # microseconds
    lines: tuple[Line, ...]  # best first


@dataclass(frozen=True)
class Think:
    time: int
    rows: Ints
    candidates: list[Candidates]
    winner: Ints  # for each row, a position in all the candidates one after another; or -1

    def explain(self, position: int) -> UtilityExplanation:
        ranked, first = [], 0
        for found in self.candidates:
            for at in np.flatnonzero(found.owner == position).tolist():
                line = _line(found, at, first + at == self.winner[position])
                order = (line.chosen, line.score > 0, not found.option.fallback, found.option.rank)
                ranked.append(((*order, line.score), line))
            first += len(found.owner)
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        return UtilityExplanation(self.time, tuple(line for _, line in ranked))


def _line(found: Candidates, at: int, chosen: bool) -> Line:
    tables = found.raw, found.normalised, found.response, found.factor
    factors = tuple(
        Factor(consideration.id, *(float(table[number, at]) for table in tables))
        for number, consideration in enumerate(found.option.considerations)
        if not math.isnan(found.raw[number, at])
    )
    score, weight = float(found.score[at]), float(found.weight[at])
    standing: Standing = "scored"
    if not found.allowed[at]:
        standing = "condition false"
    elif found.cooling[at]:
        standing = "cooling down"
    elif score == 0:
        vetoed = weight == 0 or any(factor.factor == 0 for factor in factors)
        standing = "vetoed" if vetoed else "could not win"
    target, bonus = int(found.target[at]), float(found.bonus[at])
    return Line(found.option.id, target, standing, factors, weight, bonus, score, bool(chosen))
