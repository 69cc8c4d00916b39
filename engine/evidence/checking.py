"""Running a project's checks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...model.checks import Check
from ...model.problems import Problem, evidence, expressions, references
from ...model.project import Project
from ...model.wording import counted, name_of
from ..catalogue import CATALOGUE
from .plans import Moment, Plan, Run, Verdict
from .runner import Runner


@dataclass(frozen=True)
class CheckResult:
    check: Check
    scenario: str  # its id
    passed: bool
    message: str
    share: float = 0.0  # of the seeds, that passed
    shortfall: float = 1.0  # how far it is from passing, from 0 to 1, for the tuner
    failures: list[tuple[Moment, str]] = field(default_factory=list)
    broken: bool = False  # It has an error, and was not run.


def run_checks(
    project: Project, runner: Runner, checks: Iterable[Check] | None = None
) -> list[CheckResult]:
    """By default all of them."""
    return run_checks_on([project], runner, project.checks if checks is None else checks)[0]


def run_checks_on(
    projects: Sequence[Project], runner: Runner, checks: Iterable[Check], offset: int = 0
) -> list[list[CheckResult]]:
    """The same checks on variants of a project.

    `offset` moves them to other seeds, except for those that are about one run.
    """
    first, checks = projects[0], list(checks)
    errors = {problem.node: problem.message for problem in reversed(_errors(first))}
    groups: dict[tuple[str, range], list[Check]] = {}  # Those that can share runs.
    for check in (check for check in checks if check.id not in errors):
        start = check.first_seed + offset * (check.seeds > 1)
        seeds = range(start, start + check.seeds)
        groups.setdefault((first.scenario(check.scenario or None).id, seeds), []).append(check)
    plans = [
        Plan(
            project,
            scenario,
            seeds,
            max(check.run_length(project.scenario(scenario)) for check in group),
            tuple(check.id for check in group),
        )
        for project in projects
        for (scenario, seeds), group in groups.items()
    ]
    harvests, results = iter(runner.run(plans)), []
    for project in projects:
        found = {
            check.id: _result(project, check, scenario, harvest.runs)
            for ((scenario, _), group), harvest in zip(groups.items(), harvests, strict=False)
            for check in group
        }
        results.append(
            [
                found.get(c.id) or CheckResult(c, "", False, errors[c.id], broken=True)
                for c in checks
            ]
        )
    return results


def _errors(project: Project) -> list[Problem]:
    catalogue = CATALOGUE.for_project(project)
    found = (
        p for kind in (references, expressions, evidence) for p in kind.find(project, catalogue)
    )
    return [problem for problem in found if problem.severity == "error"]


def _result(project: Project, check: Check, scenario: str, runs: list[Run]) -> CheckResult:
    verdicts = {run.seed: run.verdicts[check.id] for run in runs}
    failures = [(Moment(s, v.tick, v.agent), v.why) for s, v in verdicts.items() if not v.passed]
    passes, share = len(runs) - len(failures), 1 - len(failures) / len(runs)
    if check.on_the_mean:
        passed, message, shortfall = _of_the_mean(project, check, list(verdicts.values()))
        return CheckResult(
            check, scenario, passed, message, share, shortfall, failures * (not passed)
        )
    if not failures and not any(verdict.tested for verdict in verdicts.values()):
        why = verdicts[runs[0].seed].why
        return CheckResult(check, scenario, False, f"It was never put to the test: {why}.")
    needed = math.ceil(round(check.share / 100 * len(runs), 9))
    message = f"Passed in {passes:,} of {counted(len(runs), 'seed')}"
    if check.share < 100:
        message += f" ({needed:,} needed)"
    if passes < needed:
        (seed, tick, _), why = failures[0]
        message += f". Seed {seed} at {tick / project.scenario(scenario).rate:.1f} s: {why}"
    shortfall = max(needed - passes, 0) / len(runs)
    return CheckResult(check, scenario, passes >= needed, message + ".", share, shortfall, failures)


def _of_the_mean(
    project: Project, check: Check, verdicts: list[Verdict]
) -> tuple[bool, str, float]:
    name = name_of(project, check.metric)
    values = [verdict.value for verdict in verdicts if verdict.value is not None]
    if not values:
        return False, f"{name} had no value in any seed.", 1.0
    mean = math.fsum(values) / len(values)
    nearest = min(max(mean, -math.inf if check.low is None else check.low), _or_more(check.high))
    message = f"The mean of {name} is {mean:.6g} over {counted(len(values), 'seed')}"
    if nearest == mean:
        return True, message + ".", 0.0
    message += f", {'under' if mean < nearest else 'over'} {nearest:g}."
    return False, message, abs(mean - nearest) / (abs(mean) + abs(nearest))


def _or_more(high: float | None) -> float:
    return math.inf if high is None else high
