"""Layered (Sugiyama) layout of boxes, with room between the layers for the arrows' labels.

The libraries for this either know no box or label sizes or are under the GPL.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, combinations, pairwise
from statistics import fmean
from typing import NamedTuple

import networkx as nx

from .rects import Rect, around, rounded_up, snapped

Size = tuple[float, float]
Places = dict[int, Rect]

GAP = 40  # between boxes
_LABEL_MARGIN = 56  # what an arrow needs beyond its label
_ASPECT = 1.45  # the shape aimed at: width over height


class Edge(NamedTuple):
    source: int
    target: int
    label: Size


@lru_cache(maxsize=512)
def layered(sizes: tuple[Size, ...], edges: tuple[Edge, ...]) -> tuple[tuple[Rect, ...], Rect]:
    """A place for each box, and the room taken from (0, 0). The first box leads the flow."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(sizes)))
    graph.add_edges_from(edge[:2] for edge in edges)
    parts = []
    for members in sorted(nx.weakly_connected_components(graph), key=min):
        inner = [edge for edge in edges if edge.source in members]
        tries = (
            _Layers(ranks, sizes, inner, downward).places()
            for ranks in _rankings(sorted(members), inner)
            for downward in (False, True)
        )
        parts.append(min(tries, key=lambda tried: _badness(*tried, inner)))
    places, room = _packed(parts)
    room = around([room, *places.values()])
    room = Rect(0, 0, rounded_up(room.width), rounded_up(room.height))
    return tuple(places[box] for box in range(len(sizes))), room


def _rankings(members: list[int], edges: list[Edge]) -> Iterator[dict[int, int]]:
    """Ways to put the boxes in layers, from the deepest to the most compact."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(members)
    graph.add_edges_from(edge[:2] for edge in edges)
    yield dict(nx.single_source_shortest_path_length(graph.to_undirected(), members[0]))
    if not 2 < len(members) <= 60:  # Past that, only the compact one is ever worth its time.
        return
    # Turning the arrows that lead back in a depth-first search leaves no cycle.
    finished = {box: at for at, box in enumerate(nx.dfs_postorder_nodes(graph))}
    forward = nx.DiGraph([sorted(pair, key=lambda box: -finished[box]) for pair in graph.edges])
    ranks = {box: n for n, layer in enumerate(nx.topological_generations(forward)) for box in layer}
    yield ranks
    # A long chain reads better folded: two or three of its steps to a layer.
    for fold in (2, 3):
        if max(ranks.values()) >= fold:
            yield {box: rank // fold for box, rank in ranks.items()}


class _Layers:
    """Boxes stand in the even layers. Labels, and arrows that pass, get stand-ins between."""

    def __init__(
        self, ranks: dict[int, int], sizes: tuple[Size, ...], edges: list[Edge], downward: bool
    ) -> None:
        self.downward, self.boxes = downward, set(ranks)
        self.layers: list[list[int]] = [[] for _ in range(2 * max(ranks.values()) + 1)]
        self.size = {box: self._turned(sizes[box]) for box in ranks}  # along the flow, and across
        self.linked: dict[int, list[int]] = defaultdict(list)  # to the layers on either side
        self.beside: dict[int, dict[int, Size]] = defaultdict(dict)  # in one layer, with the label
        for box in sorted(ranks):
            self.layers[2 * ranks[box]].append(box)
        bundles: dict[tuple[int, int], list[Size]] = defaultdict(list)
        for edge in edges:
            first, last = sorted(edge[:2], key=lambda box: (ranks[box], box))
            bundles[first, last].append(self._turned(edge.label))
        for (first, last), labels in bundles.items():
            alongs, acrosses = zip(*labels, strict=True)
            if ranks[first] == ranks[last]:
                room = (sum(alongs) + 10 * len(labels), max(acrosses))
                self.beside[first][last] = self.beside[last][first] = room
            else:
                room = (max(alongs), sum(acrosses) + 10 * (len(labels) - 1))
                self._chain(first, last, range(2 * ranks[first] + 1, 2 * ranks[last]), room)

    def _turned(self, size: Size) -> Size:
        return (size[1], size[0]) if self.downward else size

    def _chain(self, first: int, last: int, layers: range, label: Size) -> None:
        chain = [first]
        for layer in layers:
            stand_in = -len(self.size)
            self.size[stand_in] = label if layer == layers[0] else (0, 4)
            self.layers[layer].append(stand_in)
            chain.append(stand_in)
        for one, other in pairwise([*chain, last]):
            self.linked[one].append(other)
            self.linked[other].append(one)

    def places(self) -> tuple[Places, Rect, int]:
        """The boxes, the room taken with the labels, and how many arrows cross or go round."""
        tangles = self._untangle()
        across = self._align()
        places, along = {}, 0.0
        for number, layer in enumerate(self.layers):
            depth = max((self.size[item][0] for item in layer), default=0)
            if number % 2:
                depth += _LABEL_MARGIN + 8 * min(max(len(layer) - 2, 0), 10)
            else:
                depth = max([depth, *(r[0] for box in layer for r in self.beside[box].values())])
            for item in layer:
                length, breadth = self.size[item]
                corner = self._turned((along + (depth - length) / 2, across[item] - breadth / 2))
                places[item] = Rect(*corner, *self._turned((length, breadth)))
            along += depth
        return {box: places[box] for box in self.boxes}, around(places.values()), tangles

    def _untangle(self) -> int:
        """Order each layer by the mean position of the neighbours, and keep the best sweep."""
        best, fewest = self.layers, math.inf
        for sweep in range(6):
            layers = self.layers = [list(layer) for layer in self.layers]
            layers[0] = self._paired(layers[0])
            for fixed, free in pairwise(layers[:: -1 if sweep % 2 else 1]):
                at = {item: n / len(fixed) for n, item in enumerate(fixed)}
                mean = {
                    item: fmean([at[o] for o in self.linked[item] if o in at] or [n / len(free)])
                    for n, item in enumerate(free)
                }
                free[:] = self._paired(sorted(free, key=mean.__getitem__))
            if (tangles := self._tangles()) < fewest:
                best, fewest = layers, tangles
            if not fewest:
                break
        self.layers = best
        return int(fewest)

    def _paired(self, layer: list[int]) -> list[int]:
        """The same order, except that boxes joined within the layer are brought side by side."""
        waiting, paired = list(layer), []
        while waiting:
            item: int | None = next(
                (o for o in waiting[:3] if sum(n in waiting for n in self.beside[o]) < 2),
                waiting[0],
            )
            while item is not None:
                waiting.remove(item)
                paired.append(item)
                item = next((o for o in waiting if o in self.beside[item]), None)
        return paired

    def _tangles(self) -> int:
        at = {item: n for layer in self.layers for n, item in enumerate(layer)}
        count = sum(abs(at[a] - at[b]) > 1 for a in self.boxes for b in self.beside[a] if a < b)
        for upper, lower in pairwise(self.layers):
            below = set(lower)
            lines = [(at[a], at[b]) for a in upper for b in self.linked[a] if b in below]
            count += sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(lines, 2))
        return count

    def _align(self) -> dict[int, float]:
        """Each item's centre across the flow: as near to its neighbours as the order allows."""
        tight = [
            list(accumulate((self._spacing(*pair) for pair in pairwise(layer)), initial=0.0))
            for layer in self.layers
        ]
        rows = [row for row in zip(self.layers, tight, strict=True) if row[0]]
        across = {
            item: offset - offsets[-1] / 2
            for layer, offsets in rows
            for item, offset in zip(layer, offsets, strict=True)
        }
        for sweep in range(8):
            for layer, offsets in rows[:: -1 if sweep % 2 else 1]:
                wanted = [
                    fmean([across[o] for o in self.linked[item] or [item]]) - offset
                    for item, offset in zip(layer, offsets, strict=True)
                ]
                for item, offset, shift in zip(layer, offsets, _rising(wanted), strict=True):
                    across[item] = offset + shift
        return across

    def _spacing(self, one: int, other: int) -> float:
        gap: float = GAP if one in self.boxes and other in self.boxes else 16
        if label := self.beside[one].get(other):
            gap = label[1] + _LABEL_MARGIN
        return (self.size[one][1] + self.size[other][1]) / 2 + gap


def _rising(values: list[float]) -> list[float]:
    """The nearest sequence that never falls, by pooling neighbours that do."""
    pools: list[tuple[float, int]] = []
    for value in values:
        total, count = value, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            before = pools.pop()
            total, count = total + before[0], count + before[1]
        pools.append((total, count))
    return [total / count for total, count in pools for _ in range(count)]


def _bulk(room: Rect) -> float:
    """How much screen it needs, whether alone or among others."""
    return max(room.width / _ASPECT, room.height) / 2 + math.sqrt(room.width * room.height)


def _badness(places: Places, room: Rect, tangles: int, edges: list[Edge]) -> float:
    lengths = [math.dist(places[edge.source].centre, places[edge.target].centre) for edge in edges]
    return (_bulk(room) + fmean(lengths or [0])) * (1 + tangles / (len(edges) + 4))


def _packed(parts: list[tuple[Places, Rect, int]]) -> tuple[Places, Rect]:
    """Put the unconnected parts on shelves, of the width that gives the best shape."""

    def shelved(limit: float) -> list[Rect]:
        slots, x, y, tallest = [], 0.0, 0.0, 0.0
        for _, room, _ in parts:
            if x and x + room.width > limit:
                x, y, tallest = 0.0, y + tallest + GAP, 0.0
            slots.append(Rect(x, y, room.width, room.height))
            x, tallest = x + room.width + GAP, max(tallest, room.height)
        return slots

    limits = list(accumulate(room.width + GAP for _, room, _ in parts))[:40]
    slots = min(map(shelved, limits), key=lambda tried: _bulk(around(tried)), default=[])
    return {
        box: place._replace(
            x=snapped(place.x - room.x + slot.x), y=snapped(place.y - room.y + slot.y)
        )
        for (places, room, _), slot in zip(parts, slots, strict=True)
        for box, place in places.items()
    }, around(slots)
