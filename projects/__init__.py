"""Sample projects, shipped as data."""
