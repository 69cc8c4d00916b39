"""What runs a project: brains, the arena and navigation."""
