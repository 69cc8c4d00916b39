"""The arena: the first host of brains. Each phase of a tick is a module here."""
