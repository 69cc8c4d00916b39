"""Watching bodies: who is stuck, who starves, and what goes wrong as a run goes on."""

import numpy as np

from ...arena.arena import Arena
from ...brain.values import stat_field
from ..plans import Harvest
from ..playtesting import DISTRICT
from .notebook import Notebook


class Bodies:
    def __init__(self, arena: Arena, notebook: Notebook) -> None:
        self.arena, self.notebook = arena, notebook
        # Those that get worse by themselves. Ammunition that runs out is not hunger.
        worse = {"high": -1, "low": 1, "neither": 0}
        self.needs = [stat for stat in arena.project.stats if stat.rate * worse[stat.better] > 0]
        self._read = 0  # entries of the journal

    def watch(self) -> None:
        self._watch_needs()
        self._watch_faults()
        agents = self.arena.agents
        for row in np.flatnonzero(agents.stuck & self.arena.live).tolist():
            x, y = (agents.position[row] // DISTRICT).tolist()
            self.notebook.note(f"stuck {x:.0f} {y:.0f}", np.array([row]), named=True)

    def _watch_needs(self) -> None:
        arena, agents, mind = self.arena, self.arena.agents, self.arena.brains.mind
        for stat in self.needs:
            (rows,) = (arena.live | (agents.dead & (agents.died_at == arena.now))).nonzero()
            values = mind.memory[stat_field(stat.id)][rows]
            if stat.better == "high":
                at_its_worst = values <= stat.low
            else:
                at_its_worst = values >= mind.tuned(f"{stat.id}.high", stat.high, rows)
            self.notebook.note(f"starves {stat.id}", rows[at_its_worst], named=True)

    def _watch_faults(self) -> None:
        journal = self.arena.brains.mind.state.journal
        if journal.faults:
            for entry in reversed(journal.entries):
                if entry.number < self._read:
                    break
                if entry.kind == "fault":
                    self.notebook.note(f"fault {entry.node} {entry.text}", entry.rows)
            journal.faults.clear()  # so that it writes the next world's too
        self._read = journal.count

    def finish(self, harvest: Harvest) -> None: ...
