"""Scenarios, stats and object types that cannot work as they are set up."""

from collections.abc import Iterator

from ..catalogue import Catalogue
from ..maps import Map
from ..project import Project
from ..scenarios import Scenario
from ..tree import find as find_node
from ..wording import label
from .problem import Problem


def find(project: Project, catalogue: Catalogue) -> Iterator[Problem]:
    for stat in project.stats:
        if stat.low >= stat.high:
            yield Problem("error", stat.id, "Its lowest value must be below its highest.", "high")
        elif not stat.low <= stat.start <= stat.high:
            yield Problem("warning", stat.id, "It starts outside its range.", "start")
    for use in (use for kind in project.object_types for use in kind.uses):
        if 0 < len(use.points) < use.capacity:
            message = f"Its {use.capacity} users will have to share fewer use points."
            yield Problem("warning", use.id, message, "points")
    for scenario in project.scenarios:
        yield from _scenario(project, scenario)


def _scenario(project: Project, scenario: Scenario) -> Iterator[Problem]:
    level = find_node(project, scenario.map, Map)
    if not scenario.agents and not scenario.groups and (scenario.endings or scenario.metrics):
        yield Problem("warning", scenario.id, "It has no agents to measure; place some on the map.")
    tags = {tag for waypoint in (level.waypoints if level else ()) for tag in ("", waypoint.tag)}
    for group in scenario.groups:
        if group.count == 0:
            yield Problem("warning", group.id, "It spawns no agents.", "count")
        if group.applies("tag") and group.tag not in tags:
            wanted = f"with the tag '{group.tag}'" if group.tag else "at all"
            yield Problem("error", group.id, f"The map has no waypoint {wanted}.", "tag")
    for event in scenario.events:
        if event.applies("event") and not event.event.strip():
            yield Problem("error", event.id, "Name the event that it sends.", "event")
    names = [label(project, metric) for metric in scenario.metrics]
    for at, metric in enumerate(scenario.metrics):
        if names[at] in names[:at]:
            yield Problem("error", metric.id, f"Two metrics are called '{names[at]}'.", "name")
    placed = {"", *(one.id for one in scenario.agents), *(one.id for one in scenario.groups)}
    for recording in (recording for recording in scenario.recordings if recording.enabled):
        if any(cue[2].partition("#")[0] not in placed for cue in recording.cues):
            yield Problem("warning", recording.id, "An agent that it plays has been deleted.")
