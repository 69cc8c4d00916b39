"""Running an experiment, and saying what it shows."""

from dataclasses import dataclass, field
from itertools import product
from time import perf_counter

import numpy as np

from ...model.errors import ProjectError
from ...model.experiments import Experiment, Study
from ...model.problems import evidence
from ...model.project import Project
from ...model.settings import Setting, settings, spelt, with_settings
from ...model.sides import teams_of
from ...model.tree import walk
from ...model.wording import counted, label
from ..arrays import Floats
from .arms import Arm, Measure, metric, play_arms, wins
from .runner import Runner
from .statistics import Difference, Estimate, differences, oddness

RUN_LIMIT = 2_000_000
BUILT_IN = ("travelled", "sightings", "state_changes", "paths")
MOST_NAMED = 3  # differences, in a verdict
OUTCOMES = {
    "identical": "identical",
    "noise": "only noise",
    "unsure": "too close to call",
    "real": "real",
    "too few": "too few seeds",
}


@dataclass
class Results:
    """The first arm is what the others are compared with."""

    experiment: Experiment
    scenario: str  # its id
    arms: list[Arm]
    swept: list[Setting]
    elapsed: float  # seconds by the clock
    measures: list[Measure] = field(init=False)
    estimates: dict[tuple[int, int], Estimate] = field(init=False)  # by arm and measure
    differences: dict[tuple[int, int], Difference] = field(init=False)

    def __post_init__(self) -> None:
        self.measures = measures_of(self.arms, self.scenario)
        cells = list(product(range(len(self.arms)), range(len(self.measures))))
        self.estimates = {(a, m): self.arms[a].estimate(self.measures[m]) for a, m in cells}
        values = {(a, m): self.arms[a].by_seed(self.measures[m]) for a, m in cells}
        compared = [(a, m) for a, m in cells if a]
        found = differences([(values[0, m], values[a, m]) for a, m in compared])
        self.differences = dict(zip(compared, found, strict=True))

    @property
    def runs(self) -> int:
        return sum(len(side.harvest.runs) for arm in self.arms for side in arm.sides)

    @property
    def simulated(self) -> float:
        """Seconds."""
        return sum(run.seconds for arm in self.arms for _, run in arm.runs)

    def oddness(self, arm: Arm) -> Floats:
        """For each of its runs."""
        return oddness(np.column_stack([arm.values(m) for m in self.measures if not m.is_rate]))

    def verdict(self) -> str:
        first, base = self.measures[0], self.arms[0]
        if len(self.arms) == 1:
            figure = first.with_interval(self.estimates[0, 0])
            return f"{first.name}: {figure}. {self._balance()}".strip()
        outcomes = {one.outcome for one in self.differences.values()}
        seeds = counted(self.experiment.seeds, "seed")
        if "real" not in outcomes:
            if "unsure" in outcomes:
                return f"No clear difference over {seeds}. Some are close: more seeds would tell."
            if "noise" in outcomes:
                return f"No difference beyond noise over {seeds}."
            if "identical" in outcomes:
                return f"No difference at all: every figure is the same in each of {seeds}."
            return "Too few seeds to tell a difference from noise."
        real = sorted((m, a) for (a, m), one in self.differences.items() if one.outcome == "real")
        if self.swept:
            names = dict.fromkeys(self.measures[m].name for m, _ in real)
            return f"The sweep really changes: {', '.join(names)}."
        told = [self._told(a, m) for m, a in real[:MOST_NAMED]]
        more = f", and {len(real) - MOST_NAMED} more" if real[MOST_NAMED:] else ""
        return f"Real differences from “{base.name}”: {'; '.join(told)}{more}."

    def _told(self, arm: int, number: int) -> str:
        measure, gap = self.measures[number], self.differences[arm, number].estimate
        whose = f" in “{self.arms[arm].name}”" if self.arms[2:] else ""
        return f"{measure.name} {measure.spell(gap.mean, signed=True)}{whose}"

    def _balance(self) -> str:
        teams = [m for m in self.measures if m.is_rate and m.name != wins(None).name]
        if len(teams) != 2:
            return ""
        one, other = (self.arms[0].by_seed(team) for team in teams)
        (gap,) = differences([(other, one)])
        if gap.outcome != "real":
            return "The gap between the teams is only noise." * (gap.outcome != "too few")
        return f"{teams[int(one.sum() < other.sum())].name} more often, beyond noise."


def run_experiment(
    project: Project, experiment: Experiment, runner: Runner, saved: Project | None = None
) -> Results:
    """Raises ProjectError."""
    refuse_problems(project, experiment)
    scenario, started = project.scenario(experiment.scenario or None).id, perf_counter()
    sweeps = experiment.sweeps if experiment.applies("sweeps") else ()
    arms = _arms(project, experiment, scenario, saved)
    if len(arms) * experiment.seeds * (1 + experiment.swap_sides) > RUN_LIMIT:
        raise ProjectError(f"an experiment can have at most {RUN_LIMIT:,} runs")
    play_arms(arms, experiment, scenario, range(experiment.seeds), runner, digests=True, heat=True)
    swept = [settings(project)[sweep.path] for sweep in sweeps]
    return Results(experiment, scenario, arms, swept, perf_counter() - started)


def refuse_problems(project: Project, study: Study) -> None:
    for problem in evidence.of_study(project, study):
        part = next(node for node in walk(study) if node.id == problem.node)
        place = "" if part is study else f"{label(project, part)}: "
        raise ProjectError(place + problem.message)


def _arms(
    project: Project, experiment: Experiment, scenario: str, saved: Project | None
) -> list[Arm]:
    if experiment.compare == "with the saved project":
        if saved is None:
            raise ProjectError("there is no saved project to compare with; save it, and then edit")
        if all(one.id != scenario for one in saved.scenarios):
            raise ProjectError("the saved project does not have this scenario")
        return [Arm("Saved", saved), Arm("Edited", project)]
    if experiment.compare == "a sweep":
        paths = [sweep.path for sweep in experiment.sweeps]
        names = [settings(project)[path].brief for path in paths]
        return [
            Arm(
                ", ".join(f"{name} {spelt(v)}" for name, v in zip(names, values, strict=True)),
                with_settings(project, dict(zip(paths, values, strict=True))),
                values,
            )
            for values in product(*(sweep.values() for sweep in experiment.sweeps))
        ]
    arms = [Arm("As it is", project)]
    for variant in experiment.variants if experiment.applies("variants") else ():
        changed = with_settings(project, {change.path: change.value for change in variant.changes})
        arms.append(Arm(label(project, variant), changed))
    return arms


def measures_of(arms: list[Arm], scenario: str) -> list[Measure]:
    """Those that a designer is likeliest to be after come first."""
    runs, found = [run for arm in arms for _, run in arm.runs], []
    if winners := {run.winner for run in runs} - {None}:
        teams = teams_of(arms[0].project, arms[0].project.scenario(scenario))
        found += [wins(t) for t in dict.fromkeys([*teams, *sorted(filter(None, winners))])]
        found += [wins(None)] if any(run.winner is None for run in runs) else []
    names = dict.fromkeys(name for arm in arms for name in arm.sides[0].harvest.runs[0].metrics)
    found += [metric(name) for name in names if name not in BUILT_IN]
    if len({run.seconds for run in runs}) > 1:
        found.append(Measure("Length in seconds", lambda run: run.seconds))
    return found + [metric(name) for name in BUILT_IN]
