"""The activities of the arena. Each takes one step a tick for all the agents of a `Task`."""
