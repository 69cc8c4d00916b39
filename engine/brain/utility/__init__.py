"""The utility decider: `scoring` gives each candidate a score, and `selection` picks one."""
