"""The panels round the editors."""
