"""Choosing by utility, with momentum, commitment and cooldowns against dithering."""

import numpy as np

from ....model.work import Option, Utility
from ...arrays import Bools, Floats, Ints
from ...clock import microseconds
from ...table import Field
from ..compiler import Compiler
from ..decider import NOTHING, Branch, Chart, Decider, Verdict
from ..values import NOBODY
from ..workers import Report
from .explanation import Think, UtilityExplanation
from .kernels import select
from .scoring import Candidates, Scorer

RETRY_SECONDS = 1.0  # A choice that failed sits out this long, so that the next best gets its turn.
_FALLBACK_RANK = -(10**6)
_NO_DRAWS = np.empty(0)


class UtilityDecider(Decider):
    node: Utility

    def __init__(self, node: Utility, compiler: Compiler, report: Report, chart: Chart) -> None:
        super().__init__(node, compiler, report, chart)
        self.scorers = [Scorer(option, compiler, node.compensation) for option in node.options]
        keys = [self.add_branch(o, o, o.work, compiler).key for o in node.options]
        self._keys = np.array(keys, np.int64)
        # Doubled, so that a commitment can rank half a step above its own rank.
        ranks = [2 * (o.rank + (_FALLBACK_RANK if o.fallback else 0)) for o in node.options]
        self._ranks = np.array(ranks, np.int64)

    def choose(self, rows: Ints, at: Floats | None = None) -> Verdict:
        """This changes nothing, so it also answers "what if", with the agents standing `at`."""
        own_targets = self.outer_targets(rows)
        found = [scorer.candidates(rows, own_targets, at) for scorer in self.scorers]
        ranks = [self._steady(number, some, rows) for number, some in enumerate(found)]
        for scorer, some in zip(self.scorers, found, strict=True):
            scorer.score(some, rows, at, dear=False)
        option = np.repeat(np.arange(len(found)), [len(some.owner) for some in found])
        if not len(option):
            return self._verdict(rows, found, option, option, np.full(len(rows), -1))
        owner, rank = np.concatenate([some.owner for some in found]), np.concatenate(ranks)
        self._score_dear_axes(found, rows, at, option, owner, rank)
        score = np.concatenate([some.score for some in found])
        draws = _NO_DRAWS if self.node.selection == "highest" else self.mind.draw(rows, self.key)
        winner = select(len(rows), owner, rank, score, self._fraction, draws)
        target = np.concatenate([some.target for some in found])
        return self._verdict(rows, found, option, target, winner)

    def explain(self, row: int) -> UtilityExplanation | None:
        think: Think | None = self.mind.memory[self.last_think][row]
        return think.explain(think.rows.tolist().index(row)) if think else None

    def ended(self, branch: Branch, rows: Ints, succeeded: bool | None) -> None:
        option, memory, now = branch.node, self.mind.memory, self.mind.state.now
        assert isinstance(option, Option)
        per_target = option.cooldown if option.cooldown_per == "target" else 0.0
        if option.cooldown and not per_target:
            memory[self._cool_until(option)][rows] = now + microseconds(option.cooldown)
        if seconds := max(per_target, RETRY_SECONDS if succeeded is False else 0.0):
            until, barred = now + int(microseconds(seconds)), memory[self._barred(option)]
            for row, target in zip(rows.tolist(), memory[self.target][rows].tolist(), strict=True):
                barred[row] = (*(bar for bar in barred[row] if bar[1] > now), (target, until))
            latest = memory[self._barred_until(option)]
            latest[rows] = np.maximum(latest[rows], until)

    @property
    def _fraction(self) -> float:
        """The share of the best score under which a candidate cannot win."""
        by_selection = {"highest": 1.0, "weighted random": 0.0, "dual utility": self.node.fraction}
        return by_selection[self.node.selection]

    def _cool_until(self, option: Option) -> Field:
        return self.field(f"{option.id} cool until", 0)

    def _barred(self, option: Option) -> Field:
        return self.field(f"{option.id} barred", ())  # pairs of target and time

    def _barred_until(self, option: Option) -> Field:
        return self.field(f"{option.id} barred until", 0)

    def _steady(self, number: int, found: Candidates, rows: Ints) -> Ints:
        """Apply cooldowns and momentum. Returns the candidates' ranks, with commitment."""
        option, memory, now = found.option, self.mind.memory, self.mind.state.now
        rows = rows[found.owner]
        found.cooling = memory[self._cool_until(option)][rows] > now
        barred = memory[self._barred(option)]
        for at in np.flatnonzero(memory[self._barred_until(option)][rows] > now).tolist():
            target = found.target[at]
            found.cooling[at] |= any(bar[0] == target and bar[1] > now for bar in barred[rows[at]])
        running = memory[self.choice][rows] == self._keys[number]
        found.cooling &= ~running | (option.cooldown_per == "target")
        running &= memory[self.target][rows] == found.target
        found.bonus = 1 + self.node.momentum * running
        found.score *= found.bonus * ~found.cooling
        committed = running & (now < memory[self.chosen_at][rows] + microseconds(option.commitment))
        ranks: Ints = self._ranks[number] + committed
        return ranks

    def _score_dear_axes(
        self,
        found: list[Candidates],
        rows: Ints,
        at: Floats | None,
        option: Ints,
        owner: Ints,
        rank: Ints,
    ) -> None:
        """Finish each agent's favourite first; then only those whose bound can still match it."""
        waiting: Bools = np.array([any(a.dear for a in s.axes) for s in self.scorers])[option]
        if not waiting.any():
            return

        def finish(wanted: Bools) -> Floats:
            for number, (scorer, some) in enumerate(zip(self.scorers, found, strict=True)):
                scorer.score(some, rows, at, dear=True, only=wanted[option == number])
            return np.concatenate([some.score for some in found])

        bound = np.concatenate([some.score for some in found])
        favourite = select(len(rows), owner, rank, bound, 1.0, _NO_DRAWS)[owner]
        is_favourite = favourite == np.arange(len(owner))
        score = finish(waiting & is_favourite)
        waiting &= ~is_favourite
        best = select(len(rows), owner, rank, score * ~waiting, 1.0, _NO_DRAWS)[owner]
        close = (rank == rank[best]) & (score >= self._fraction * score[best])
        hopeless = waiting & (best >= 0) & (rank <= rank[best]) & ~close
        for number, some in enumerate(found):
            some.score[hopeless[option == number]] = 0
        finish(waiting)

    def _verdict(
        self, rows: Ints, found: list[Candidates], option: Ints, target: Ints, winner: Ints
    ) -> Verdict:
        keys = np.append(self._keys[option], NOTHING)[winner]
        think = Think(self.mind.state.now, rows, found, winner)
        return Verdict(keys, np.append(target, NOBODY)[winner], detail=think)
