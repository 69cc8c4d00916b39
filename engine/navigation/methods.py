"""The search methods by name."""

from .astar import AStar, serve_astar
from .batch import Requests, answer
from .frontier import new_frontier
from .links import new_links
from .paths import Paths
from .space import Space


def search(space: Space, method: str, requests: Requests) -> Paths:
    graph = space.graph
    greed = 0.0 if method == "dijkstra" else 1.0
    state = space.scratch(
        method,
        lambda: AStar(graph, new_links(space.mesh, graph), new_frontier(len(graph.points)), greed),
    )
    return answer(serve_astar, state, space.mesh, requests, len(graph.points) + 2)
