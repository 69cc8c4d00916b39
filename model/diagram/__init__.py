"""A chart as a picture: where its states, arrows and labels lie, and edits made on it."""
