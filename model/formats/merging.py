"""Bringing an imported map or chart into a project, for the first time or again."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..base import Named, Node
from ..brains import Brain
from ..copying import fresh_copies
from ..edits import insert, remove, replace
from ..geometry import polygon_of
from ..links import relative_to
from ..maps import Map, MapItem, Route, Shape, Stop, Waypoint
from ..project import Project, new_project
from ..scenarios import Scenario
from ..tree import child_fields, get, index, unused_name, walk
from .naming import Namer

AnyNamed = TypeVar("AnyNamed", bound=Named)


def project_with(map: Map, name: str, folder: Path | None = None) -> Project:
    """A new project round a map, with a scenario on it and a starter brain and archetype."""
    project = new_project(name)
    scenario = project.scenarios[0].but(map=map.id)
    return project.but(maps=(_relative(map, folder),), scenarios=(scenario,))


def project_with_brains(brains: Sequence[Brain], name: str) -> Project:
    """A new project whose starter archetype has the first of the brains."""
    project = new_project(name)
    archetype = project.archetypes[0].but(brain=brains[0].id)
    return project.but(brains=tuple(brains), archetypes=(archetype,))


def add_map(project: Project, map: Map, folder: Path | None = None) -> tuple[Project, str]:
    """Add a map with a scenario, and give its id. `folder` is where the project is saved.

    A project's only map, if nothing is on it yet, is filled instead of being left behind.
    """
    map = _relative(map, folder)
    if len(project.maps) == 1 and _is_blank(project, blank := project.maps[0]):
        map = _fit_in(map, project, ()).but(id=blank.id)
        project = replace(project, map)
    else:
        map = _fit_in(map, project, project.maps)
        project = insert(project, project.id, "maps", map)
    if not any(scenario.map == map.id for scenario in project.scenarios):
        scenario = Scenario(name=unused_name(map.name, project.scenarios), map=map.id)
        project = insert(project, project.id, "scenarios", scenario)
    return project, map.id


def add_brains(project: Project, brains: Sequence[Brain]) -> tuple[Project, str]:
    """Add a brain and, after it, its sub-charts. Gives the id of the first."""
    if any(part.id in index(project) for brain in brains for part in walk(brain)):
        brains = cast(list[Brain], fresh_copies(brains))
    for brain in brains:
        named = brain.but(name=unused_name(brain.name, project.brains))
        project = insert(project, project.id, "brains", named)
    return project, brains[0].id


def _is_blank(project: Project, map: Map) -> bool:
    placed = any(scenario.agents for scenario in project.scenarios if scenario.map == map.id)
    return not placed and map == Map(id=map.id, name=map.name)


def _fit_in(node: AnyNamed, project: Project, siblings: Sequence[Named]) -> AnyNamed:
    if any(part.id in index(project) for part in walk(node)):
        node = cast(AnyNamed, fresh_copies([node])[0])
    return node.but(name=unused_name(node.name, siblings))


def _relative(map: Map, folder: Path | None) -> Map:
    if map.origin is None or folder is None:
        return map
    return map.but(origin=map.origin.but(file=relative_to(Path(map.origin.file), folder)))


def earlier_import(
    project: Project, path: Path, folder: Path | None = None, level: str = ""
) -> Map | None:
    """The map that came from this file, or from one of its name that has since been moved."""
    found = [
        (map, (folder or Path()) / map.origin.file)
        for map in project.maps
        if map.origin and map.origin.level == level
    ]
    same = (map for map, file in found if file.resolve() == path.resolve())
    moved = (map for map, file in found if file.name == path.name and not file.exists())
    return next(same, None) or next(moved, None)


def update_map(project: Project, map_id: str, fresh: Map, folder: Path | None = None) -> Project:
    """Give a map the geometry of `fresh`.

    What the designer added stays. What came from a file keeps its id, name and settings, and goes
    if the file no longer has it.
    """
    old = get(project, map_id, Map)
    fresh = _fit_in(_relative(fresh, folder), project, ())
    growth = fresh.origin.scale / old.origin.scale if old.origin and fresh.origin else 1.0
    cell = old.navigation.cell * growth if old.navigation.cell else fresh.navigation.cell
    fields: dict[str, Any] = {"origin": fresh.origin, "navigation": old.navigation.but(cell=cell)}
    gone: list[str] = []
    for field in child_fields(Map):
        before, after = getattr(old, field), getattr(fresh, field)
        heirs = _heirs(before, after, growth)
        gone += [item.id for item in before if item.source and item.id not in heirs]
        fields[field] = _merged(before, after, heirs)
    project = replace(project, old.but(**fields))
    return remove(project, *gone) if gone else project


def _merged(
    before: Sequence[MapItem], after: Sequence[MapItem], heirs: dict[str, MapItem]
) -> list[MapItem]:
    namer = Namer()
    for item in before:
        if not item.source or item.id in heirs:
            namer(item.name)
    taken = {item.id for item in heirs.values()}
    return [
        *(_moved(item, heirs[item.id]) if item.id in heirs else item for item in before),
        *(item.but(name=namer(item.name)) for item in after if item.id not in taken),
    ]


def _heirs(
    before: Sequence[MapItem], after: Sequence[MapItem], growth: float
) -> dict[str, MapItem]:
    """For each old item's id, the new item that stands for it."""
    # An item that was exported from this very map bears its own id in the file.
    by_key = {item.source.rpartition("#")[2]: item for item in reversed(after)}
    heirs = {item.id: by_key[item.id] for item in before if item.id in by_key}
    taken = {item.id for item in heirs.values()}
    groups: dict[str, tuple[list[MapItem], list[MapItem]]] = defaultdict(lambda: ([], []))
    for side, (items, paired) in enumerate(((before, set(heirs)), (after, taken))):
        for item in items:
            if item.source and item.id not in paired:
                groups[item.source.partition("/")[2]][side].append(item)
    for source, (olds, news) in groups.items():
        if "#" in source and len(olds) == len(news) == 1:
            heirs[olds[0].id] = news[0]
        elif olds and news:
            heirs |= _matched(olds, news, growth)
    return heirs


def _matched(olds: list[MapItem], news: list[MapItem], growth: float) -> dict[str, MapItem]:
    """Pair off items that have no identity in the file: by overlap, and then by name."""
    extents = shapely.transform(np.array([_extent(item) for item in olds]), lambda p: p * growth)
    tree = shapely.STRtree([_extent(item) for item in news])
    pairs = [
        (-_likeness(extents[i], tree.geometries[j]), i, j)
        for i, j in tree.query(extents, predicate="intersects").T.tolist()
    ]
    by_name = {item.name: j for j, item in enumerate(news)}
    for i, item in enumerate(olds):
        if item.name in by_name:
            # Shapes are often merely numbered; a waypoint's or a route's name is its identity.
            pairs.append((0.0 if isinstance(item, Shape) else -0.999, i, by_name[item.name]))
    heirs: dict[str, MapItem] = {}
    taken: set[int] = set()
    for _, i, j in sorted(pairs):
        if olds[i].id not in heirs and j not in taken:
            heirs[olds[i].id] = news[j]
            taken.add(j)
    return heirs


def _extent(item: MapItem) -> BaseGeometry:
    if isinstance(item, Shape):
        return polygon_of(item)
    places = item.stops if isinstance(item, Route) else (cast(Waypoint, item),)
    return shapely.MultiPoint([place.position for place in places])


def _likeness(one: BaseGeometry, other: BaseGeometry) -> float:
    """From 0 to 1, the very same."""
    if one.equals_exact(other, 0):
        return 1.0
    return one.intersection(other).area / max(one.area, other.area) if one.area else 0.5


def _moved(old: MapItem, new: Node) -> MapItem:
    fields = {
        name: getattr(new, name)
        for name in ("source", "outline", "holes", "position")
        if hasattr(new, name) and (name != "source" or old.source)
    }
    if isinstance(old, Route) and isinstance(new, Route):
        fields["stops"] = _moved_stops(old.stops, new.stops)
    return old.but(**fields)


def _moved_stops(before: tuple[Stop, ...], after: tuple[Stop, ...]) -> list[Stop]:
    """Waits and facings stay with the waypoints that stayed, or with all if none came or went."""
    if len(before) == len(after):
        return [old.but(position=new.position) for old, new in zip(before, after, strict=True)]
    by_place = {stop.position: stop for stop in before}
    return [by_place.pop(stop.position, stop) for stop in after]
