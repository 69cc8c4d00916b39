"""The rule list editor."""
