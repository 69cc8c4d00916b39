"""What watches a batch of worlds for heat maps and for the playtester."""
