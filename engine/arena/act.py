"""The act phase: each running activity takes a step, over all its agents at once."""

from .arena import Arena
from .task import Task, fresh_field


def act(arena: Arena) -> None:
    agents = arena.agents
    agents.going[arena.live] = agents.aiming[arena.live] = False
    for job, rows in arena.brains.jobs():
        if job.kind is None:  # Unknown, or with a broken argument; the problems say which.
            job.finish(rows, False)
            continue
        fresh = agents[fresh_field(job)]
        task = Task(arena, job, rows, fresh[rows])
        fresh[rows] = False
        job.kind.run(task)
