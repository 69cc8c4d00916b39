"""The statechart editor."""
