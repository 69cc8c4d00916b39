"""The guided first project."""
