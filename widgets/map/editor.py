"""The map editor."""

from ...model.maps import Map
from ..editor import Editor


class MapEditor(Editor):
    edits = Map
