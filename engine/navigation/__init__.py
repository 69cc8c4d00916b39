"""Paths, sight and movement on a map. `navigator.navigator_for` is the way in."""
