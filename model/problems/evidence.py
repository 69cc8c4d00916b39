"""Checks, experiments and tunings that cannot run as they are set up."""

from collections.abc import Iterator

from ..catalogue import Catalogue
from ..checks import Check
from ..project import Project
from ..scenarios import Scenario
from ..tree import find as find_node
from ..wording import name_of
from .problem import Problem


def find(project: Project, catalogue: Catalogue) -> Iterator[Problem]:
    for check in project.checks:
        yield from _check(project, check)


def _scenario_of(project: Project, wanted: str) -> Scenario | None:
    return find_node(project, wanted, Scenario) if wanted else next(iter(project.scenarios), None)


def _check(project: Project, check: Check) -> Iterator[Problem]:
    scenario = _scenario_of(project, check.scenario)
    if scenario is None:
        yield Problem("error", check.id, "It has no scenario to be tried in.", "scenario")
        return
    for field, held in (("agent", scenario.agents), ("metric", scenario.metrics)):
        wanted = getattr(check, field) if check.applies(field) else ""
        if wanted and all(one.id != wanted for one in held):
            message = f"'{name_of(project, wanted)}' is not in the scenario '{scenario.name}'."
            yield Problem("error", check.id, message, field)
    if check.kind != "metric":
        if check.start >= check.run_length(scenario):
            yield Problem("error", check.id, "The run is over before it starts.", "start")
    elif check.low is None and check.high is None:
        yield Problem("error", check.id, "Give it a bound: at least, or at most.", "low")
    elif check.low is not None and check.high is not None and check.low > check.high:
        yield Problem("error", check.id, "Its lower bound is above its upper one.", "low")
