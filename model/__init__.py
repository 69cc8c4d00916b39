"""What a designer authors: immutable project data, edits, problems and file formats."""
