"""Other tools' files: maps and charts, read and written."""
