"""A* and Dijkstra's search on the visibility graph."""

import math
from typing import NamedTuple

from ..arrays import Floats, Ints
from .batch import Answers, Requests, Trip, serve
from .compiled import entry, inner
from .frontier import NO_PARENT, Frontier, clear, improve, lowest_key, take
from .graph import Graph, is_barred
from .links import GOAL, START, Links, link, write_route
from .locate import distance
from .mesh import Mesh


class AStar(NamedTuple):
    graph: Graph
    links: Links
    frontier: Frontier
    greed: float  # The weight of the estimate: 1 for A*, 0 for Dijkstra.


@inner
def search_graph(state: AStar, mesh: Mesh, trip: Trip, route: Floats) -> tuple[int, int]:
    graph, links, frontier, greed = state
    points, cost = graph.points, frontier.cost
    best, last, work = 0.0, NO_PARENT, 0
    if link(links, mesh, graph, trip):
        gx, gy = trip.goal_x, trip.goal_y
        clear(frontier)
        for index in range(links.counts[START]):
            node = links.nodes[START, index]
            so_far = links.lengths[START, node]
            rest = distance(points[node, 0], points[node, 1], gx, gy)
            improve(frontier, node, NO_PARENT, so_far, so_far + greed * rest)
        best = math.inf
        while lowest_key(frontier) < best:
            node = take(frontier)
            work += 1
            if cost[node] + links.lengths[GOAL, node] < best:
                best, last = cost[node] + links.lengths[GOAL, node], node
            for edge in range(graph.edge_start[node], graph.edge_start[node + 1]):
                other, so_far = graph.target[edge], cost[node] + graph.length[edge]
                if so_far < cost[other] and not is_barred(graph.doors, edge, links.words):
                    rest = distance(points[other, 0], points[other, 1], gx, gy)
                    improve(frontier, other, node, so_far, so_far + greed * rest)
    if best == math.inf:
        return 0, work
    return write_route(route, trip, points, frontier.parent, last), work


@entry
def serve_astar(
    state: AStar,
    mesh: Mesh,
    requests: Requests,
    answers: Answers,
    lists: Ints,
    route: Floats,
    row: int,
) -> int:
    return serve(search_graph, state, mesh, requests, answers, lists, route, row)
