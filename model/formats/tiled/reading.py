"""A Tiled map as layers and map items."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...geometry import rounded
from ...maps import Floor, MapItem, Obstacle, Waypoint
from ...wording import counted
from ..cells import check_cell_count
from ..map_file import (
    Layer,
    MapFile,
    area_kind,
    distinct,
    parsed,
    route_through,
    shapes_of,
    sounds_solid,
)
from ..outlines import as_ring, enclosed
from .grids import Points, check_piece_count, grid_of
from .library import Library
from .objects import TILE_BITS, TileKind, is_closed, points_of
from .records import MapObject, TiledLayer, TiledMap
from .tile_data import Bounds, Tiles, cell_count, tiles_of
from .tmx import as_json

COLLISION_SHAPES = "Tile collision shapes"
_KINDS = {"tilelayer": "tiles", "objectgroup": "objects"}
_CHUNK = 16  # Tiled grows an infinite map by this many cells.


@dataclass(frozen=True)
class _Leaf:
    """A layer that is not a group, with what it takes from its groups."""

    record: TiledLayer
    lineage: tuple[TiledLayer, ...]  # From the outermost group to the layer itself.

    @property
    def offset(self) -> Points:
        return np.asarray(np.sum([(each.offsetx, each.offsety) for each in self.lineage], axis=0))

    def layer(self) -> Layer:
        names = [each.name for each in self.lineage]
        classes = [name for each in self.lineage for name in each.classes]
        paths = ["/".join(names[:n]) for n in range(2, len(names))]
        name, kind = "/".join(names) or "Unnamed", _KINDS[self.record.type]
        return Layer(name, kind, sounds_solid(*names, *classes), (*names, *paths, *classes))


def _leaves(layers: list[TiledLayer], groups: tuple[TiledLayer, ...] = ()) -> Iterator[_Leaf]:
    for layer in layers:
        if layer.type == "group":
            yield from _leaves(layer.layers, (*groups, layer))
        else:
            yield _Leaf(layer, (*groups, layer))


def read(path: Path, document: Any) -> MapFile:
    reader = _Reader(path, parsed(TiledMap, as_json(document), path))
    map = reader.map
    sides, is_orthogonal = (map.tilewidth, map.tileheight), map.orientation == "orthogonal"
    return MapFile(
        path,
        f"Tiled, {map.orientation}",
        reader.layers,
        reader.contents,
        scale=1 / (min(sides) if is_orthogonal else map.tilewidth),
        cell=math.gcd(*sides) if is_orthogonal else None,
        warnings=tuple(reader.library.missing),
    )


class _Reader:
    def __init__(self, path: Path, map: TiledMap) -> None:
        self.map, self.grid, self.library = map, grid_of(map), Library(path, map)
        leaves = list(_leaves(map.layers))
        self._others = [each.record for each in leaves if each.record.type not in _KINDS]
        self._leaves = [each for each in leaves if each.record.type in _KINDS]
        check_cell_count(sum(cell_count(leaf.record) for leaf in self._leaves))
        self._tiles = [tiles_of(leaf.record) for leaf in self._leaves]
        self._kinds = [self._kinds_among(tiles) for tiles in self._tiles]
        self._objects = [
            list(filter(None, (self.library.resolved(thing) for thing in leaf.record.objects)))
            for leaf in self._leaves
        ]
        self.layers = distinct([*(leaf.layer() for leaf in self._leaves), *self._across_layers()])

    def _kinds_among(self, tiles: Tiles) -> dict[int, TileKind]:
        gids = np.unique(tiles.gids)
        check_piece_count(len(gids), "different tiles")
        return {gid: self.library.tile(gid) for gid in gids.tolist() if gid & TILE_BITS}

    def _across_layers(self) -> Iterator[Layer]:
        """What can be called solid whichever layer it is on."""
        objects = [pair for pairs in self._objects for pair in pairs]
        tiles = [kind for kinds in self._kinds for kind in kinds.values()]
        if any(tile.shapes for tile in (*tiles, *(tile for _, tile in objects if tile))):
            yield Layer(COLLISION_SHAPES, "on any layer", True)
        classes = {name for tile in tiles for name in tile.tile.classes}
        for thing, tile in objects:
            classes.update(_classes(thing, tile) if tile or is_closed(thing) else ())
        taken = {each.name for leaf in self._leaves for each in leaf.lineage}
        for name in sorted(classes):
            aliases = () if name in taken else (name,)
            yield Layer(f"Class {name}", "on any layer", sounds_solid(name), aliases)

    def contents(self, solid: frozenset[str]) -> Iterator[MapItem | str]:
        yield from shapes_of(Floor, self.grid.floor(self._bounds()), source="#floor")
        for at, leaf in enumerate(self._leaves):
            name, kinds = self.layers[at].name, self._kinds[at]
            blocking = {
                gid: kind for gid, kind in kinds.items() if _blocks(solid, name, None, kind)
            }
            yield from self._tile_items(leaf, name, self._tiles[at], blocking)
            if len(blocking) < len(kinds):
                passed = np.isin(self._tiles[at].gids, list(kinds.keys() - blocking.keys()))
                yield f'"{name}": {counted(int(passed.sum()), "tile")}, not solid'
            for thing, tile in self._objects[at]:
                blocks = _blocks(solid, name, thing, tile)
                yield from self._object_items(leaf, name, thing, tile, blocks)
        for other in self._others:
            yield f'"{other.name}": {"a picture" if other.type == "imagelayer" else other.type}'
        used = (kind for kinds in self._kinds for kind in kinds.values())
        if any(len(kind.collision) > len(kind.shapes) for kind in used):
            yield "points and polylines among the collision shapes of tiles, which enclose nothing"

    def _bounds(self) -> Bounds:
        """The map's rectangle. An infinite map's grows on each side that something lies beyond."""
        low, high = np.zeros(2), np.array([self.map.width, self.map.height], np.float64)
        if self.map.infinite and len(reach := np.concatenate([np.empty((0, 2)), *self._reach()])):
            least, most = reach.min(axis=0), reach.max(axis=0)
            low = np.where(least < low, np.floor(least / _CHUNK) * _CHUNK, low)
            high = np.where(most > high, np.ceil(most / _CHUNK) * _CHUNK, high)
        return int(low[0]), int(low[1]), int(high[0]), int(high[1])

    def _reach(self) -> Iterator[Points]:
        """The columns and rows out to which each layer goes."""
        for leaf, tiles, objects in zip(self._leaves, self._tiles, self._objects, strict=True):
            columns, rows = (np.flatnonzero(tiles.gids.any(axis=axis)) for axis in (0, 1))
            if len(rows):
                shift = self.grid.cells_at(leaf.offset) - self.grid.cells_at(np.zeros(2))
                corners = np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])
                yield corners + np.array([tiles.left, tiles.top]) + shift
            for thing, tile in objects:
                drawn = tile.as_object(thing, self.grid) if tile else [points_of(thing, self.grid)]
                yield self.grid.cells_at(np.concatenate(drawn) + leaf.offset)

    def _tile_items(
        self, leaf: _Leaf, name: str, tiles: Tiles, blocking: dict[int, TileKind]
    ) -> Iterator[MapItem]:
        if not blocking:
            return
        hexagonal = self.map.orientation == "hexagonal"
        box = shapely.box(0, 0, *self.grid.size)
        shaped = {}
        for gid, kind in ((gid, kind) for gid, kind in blocking.items() if kind.shapes):
            area = shapely.union_all([enclosed(s) for s in kind.in_cell(gid, self.grid, hexagonal)])
            if not (self.map.orientation == "orthogonal" and area.equals(box)):
                shaped[gid] = area
        whole = np.isin(tiles.gids, list(blocking.keys() - shaped.keys()))
        area = self.grid.area(whole, tiles.left, tiles.top)
        if shaped:
            rows, columns = np.nonzero(np.isin(tiles.gids, list(shaped)))
            check_piece_count(len(rows), "tiles with collision shapes")
            cells = np.stack([columns + tiles.left, rows + tiles.top], axis=1, dtype=np.float64)
            pieces = np.array([shaped[gid] for gid in tiles.gids[rows, columns].tolist()])
            sizes = shapely.get_num_coordinates(pieces)
            check_piece_count(int(sizes.sum()) // 32, "tiles with collision shapes")
            corners = np.repeat(self.grid.corners(cells), sizes, axis=0)
            pieces = shapely.transform(pieces, lambda points: np.round(points + corners, 9))
            area = rounded(shapely.union_all([area, *shapely.make_valid(pieces)]))
        area = shapely.transform(area, lambda points: points + leaf.offset)
        yield from shapes_of(Obstacle, area, name=leaf.record.name, source=name)

    def _object_items(
        self, leaf: _Leaf, layer: str, thing: MapObject, tile: TileKind | None, blocks: bool
    ) -> Iterator[MapItem | str]:
        class_ = thing.class_ or (tile.tile.class_ if tile else "")
        source = f"#{thing.id}" if thing.id else layer
        fields: dict[str, Any] = {
            "name": thing.name or class_ or leaf.record.name,
            "source": source,
        }
        drawn = tile.as_object(thing, self.grid) if tile else [points_of(thing, self.grid)]
        drawn = [points + leaf.offset for points in drawn]
        if tile and blocks:
            area = shapely.union_all([enclosed(np.round(points, 9)) for points in drawn])
            yield from shapes_of(Obstacle, area, **fields)
        elif tile and (thing.name or class_):
            middle = (np.concatenate(drawn).min(axis=0) + np.concatenate(drawn).max(axis=0)) / 2
            yield Waypoint(position=as_ring(middle[None])[0], tag=class_, **fields)
        elif tile:
            yield f'"{layer}": a tile object with no name, not solid'
        elif thing.text is not None:
            yield f'"{layer}": a text object'
        elif is_closed(thing):
            kind = Obstacle if blocks else area_kind(class_ or thing.name or leaf.record.name)
            yield kind(outline=as_ring(drawn[0]), **fields)
        elif thing.polyline:
            yield route_through(as_ring(drawn[0]), **fields)
            if blocks:
                yield f'"{layer}": a polyline became a route, and does not block'
        elif thing.point or not (thing.width or thing.height or thing.polygon):
            yield Waypoint(position=as_ring(drawn[0])[0], tag=class_, **fields)
        else:
            yield f'"{layer}": a shape with no area'


def _classes(thing: MapObject | None, tile: TileKind | None) -> list[str]:
    """An object with no class of its own has its tile's."""
    inherited = tile.tile.classes if tile and not (thing and thing.class_) else []
    return [*(thing.classes if thing else ()), *inherited]


def _blocks(
    solid: frozenset[str], layer: str, thing: MapObject | None, tile: TileKind | None
) -> bool:
    if layer in solid or (tile and tile.shapes and COLLISION_SHAPES in solid):
        return True
    return any(f"Class {name}" in solid for name in _classes(thing, tile))
