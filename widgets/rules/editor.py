"""The editor of a rule list."""

from ...model.work import Rules
from ..editor import Editor


class RulesEditor(Editor):
    edits = Rules
