"""The map editor, and the drawing of maps that the arena shares."""
