"""What a world has come to, as plain data: the figures that `mindyard run` prints."""

from typing import Any

import numpy as np

from .simulation import Simulation


def summary(simulation: Simulation, world: int = 0) -> dict[str, Any]:
    agents, memory = simulation.arena.agents, simulation.arena.brains.mind.memory
    rows = np.flatnonzero((agents.world == world) & agents.alive)
    return {
        "seed": simulation.seeds[world],
        "ticks": simulation.tick,
        "seconds": simulation.seconds,
        "digest": simulation.digest(world),
        "metrics": {
            "travelled": float(agents.travelled[rows].sum()),
            "sightings": int(agents.sightings[rows].sum()),
            "state_changes": int(memory.steps[rows].sum()),
            "paths": int(agents.paths_found[rows].sum()),
        },
        "agents": [_agent(simulation, row, world) for row in rows.tolist()],
    }


def _agent(simulation: Simulation, row: int, world: int) -> dict[str, Any]:
    agents = simulation.arena.agents
    brain = simulation.brain_of(int(agents.id[row]), world)
    return {
        "name": agents.name[row],
        "position": agents.position[row].tolist(),
        "states": brain.state_names() if brain else [],
        "visited": brain.visited_names() if brain else [],
        "travelled": float(agents.travelled[row]),
    }
