"""The editor of a brain's chart."""

from ...model.brains import Brain
from ..editor import Editor


class ChartEditor(Editor):
    edits = Brain
