"""What navigation is made of, as arrays to draw. On an open plane they stop at a frame."""

import numpy as np

from ...model.geometry import edges_of
from ..arrays import Bools, Floats, Ints
from .navigator import Navigator
from .space import Space


def grown_outlines(navigator: Navigator, radius: float) -> Floats:
    """(n, 2 ends, 2): the lines that an agent's centre cannot cross, shut doors included."""
    space = navigator.space(radius)
    sides = np.concatenate([edges_of(area) for area in (space.area, *space.doors)])
    return sides[_in_frame(space, sides)]


def graph_edges(navigator: Navigator, radius: float) -> Floats:
    """(n, 2 ends, 2): each line of the visibility graph, once."""
    space = navigator.space(radius)
    graph = space.graph
    source = np.repeat(np.arange(len(graph.points)), np.diff(graph.edge_start))
    lines = graph.points[np.stack([source, graph.target], axis=1)[source < graph.target]]
    return lines[_in_frame(space, lines, inset=1e-3)]


def triangles(navigator: Navigator, radius: float) -> Floats:
    """(n, 3 corners, 2): the triangulation of free space."""
    space = navigator.space(radius)
    corners = space.mesh.corners.reshape(-1, 3, 2)
    return corners[_in_frame(space, corners)]


def regions(navigator: Navigator, radius: float) -> Ints:
    """For each of `triangles`, the part of the map it is in: 0 is the largest, and the others
    cannot be reached from it even with every door open."""
    space = navigator.space(radius)
    corners = space.mesh.corners.reshape(-1, 3, 2)
    a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    areas = np.bincount(space.mesh.region, a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0])
    rank = np.argsort(np.argsort(-areas, kind="stable"))
    return rank[space.mesh.region[_in_frame(space, corners)]]


def _in_frame(space: Space, shapes: Floats, inset: float = -1e-3) -> Bools:
    if space.frame is None:
        return np.ones(len(shapes), np.bool_)
    low, high = np.array(space.frame[:2]) + inset, np.array(space.frame[2:]) - inset
    return np.asarray(np.all((shapes >= low) & (shapes <= high), axis=(1, 2)))
