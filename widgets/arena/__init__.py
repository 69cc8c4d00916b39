"""The arena: a scenario as it is placed, and as it plays."""
