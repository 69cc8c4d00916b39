"""Faults in a brain's chart. A check stays silent where it cannot be sure."""

from collections.abc import Iterator

from ..catalogue import Catalogue
from ..project import Project
from . import chart_events, chart_flow, chart_lanes, chart_shadows, chart_structure
from .chart_outline import Outline
from .problem import Problem


def find(project: Project, catalogue: Catalogue) -> Iterator[Problem]:
    outlines = {brain.id: Outline(brain) for brain in project.brains}
    used = {inner for outline in outlines.values() for inner in outline.sub_charts}
    for brain_id, outline in outlines.items():
        yield from chart_structure.find(outline, outlines, is_sub_chart=brain_id in used)
        yield from chart_flow.find(outline, is_sub_chart=brain_id in used)
        yield from chart_shadows.find(outline)
        yield from chart_lanes.find(outline, outlines, catalogue)
    timed = [e.event for s in project.scenarios for e in s.events if e.does == "send an event"]
    yield from chart_events.find(outlines, [*catalogue.events, *timed])
