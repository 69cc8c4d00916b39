"""Arms: the variants of a project that are played on the same seeds, and their figures."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...model.checks import run_length
from ...model.experiments import Study
from ...model.project import Project
from ...model.sides import sides_swapped
from ..arrays import Floats
from .plans import Harvest, Plan, Run
from .runner import Runner
from .statistics import Estimate, mean_of, rate_of


class Side(NamedTuple):
    project: Project  # as it was played, so that a run can be watched
    swapped: bool
    harvest: Harvest


class Measure(NamedTuple):
    name: str
    of: Callable[[Run], float | None]
    is_rate: bool = False

    def spell(self, value: float | None, signed: bool = False) -> str:
        if value is None:
            return "–"
        sign = "+" * (signed and value > 0) + "−" * (value < 0)
        if self.is_rate:
            return f"{sign}{abs(value) * 100:.1f}" + (" points" if signed else "%")
        return sign + (
            f"{abs(value):,.0f}"
            if 999 <= abs(value) < 1e12
            else f"{abs(value):.{3 + (abs(value) >= 10)}g}"
        )

    def interval(self, estimate: Estimate, signed: bool = False) -> str:
        if estimate.low is None:
            return "–"
        low = self.spell(estimate.low, signed).removesuffix(" points")
        return f"{low} to {self.spell(estimate.high, signed)}"

    def with_interval(self, estimate: Estimate, signed: bool = False) -> str:
        interval = f" ({self.interval(estimate, signed)})" if estimate.low is not None else ""
        return self.spell(estimate.mean, signed) + interval


def metric(name: str) -> Measure:
    return Measure(name, lambda run: run.metrics.get(name))


def wins(team: str | None) -> Measure:
    return Measure(f"{team} win" if team else "Draws", lambda run: run.winner == team, True)


@dataclass
class Arm:
    name: str
    project: Project
    swept: tuple[float, ...] = ()  # its values, in a sweep
    sides: list[Side] = field(default_factory=list)

    @property
    def runs(self) -> list[tuple[Side, Run]]:
        return [(side, run) for side in self.sides for run in side.harvest.runs]

    def values(self, measure: Measure) -> Floats:
        """For each of `runs`; NaN where there is none."""
        return np.array(
            [math.nan if (v := measure.of(r)) is None else v for _, r in self.runs], float
        )

    def by_seed(self, measure: Measure) -> Floats:
        """A seed's two sides are not independent, so statistics take their mean as one value."""
        values = self.values(measure).reshape(len(self.sides), -1)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0))

    def estimate(self, measure: Measure) -> Estimate:
        return (rate_of if measure.is_rate else mean_of)(self.by_seed(measure))

    def grid(self, name: str) -> dict[int, int]:
        whole = Harvest()
        for side in self.sides:
            whole.add(Harvest(grids=side.harvest.grids))
        return whole.grids.get(name, {})


def play_arms(
    arms: Sequence[Arm], study: Study, scenario: str, seeds: range, runner: Runner, **gather: bool
) -> None:
    """Fills in their `sides`."""
    wanted = [
        (
            arm,
            sides_swapped(arm.project, arm.project.scenario(scenario)) if swap else arm.project,
            swap,
        )
        for arm in arms
        for swap in (False, True)[: 1 + study.swap_sides]
    ]
    plans = [
        Plan(
            project,
            scenario,
            seeds,
            run_length(project.scenario(scenario), study.seconds),
            (),
            **gather,
        )
        for _, project, _ in wanted
    ]
    for (arm, project, swap), harvest in zip(wanted, runner.run(plans), strict=True):
        arm.sides.append(Side(project, swap, harvest))
