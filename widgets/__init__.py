"""The editor's views, and the document that they share."""
