"""The editor of one utility decider."""

from ...model.work import Utility
from ..editor import Editor


class UtilityEditor(Editor):
    edits = Utility
