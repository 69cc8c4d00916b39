"""Scoring inputs that are supposed, or were measured earlier, with the agents' own scorer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ....model.archetypes import Override
from ....model.considerations import Question, condition_of, input_of, source_of, targets_of
from ....model.personalities import overridden
from ....model.project import Project
from ....model.work import Consideration, Option, Utility
from ...arrays import Floats, Ints
from ..values import NOBODY
from .scoring import Candidates, Reading, Response, Sheet


def supposed(
    project: Project, utility: Utility, answers: Mapping[Question, Floats | float], size: int = 1
) -> list[Candidates]:
    """`size` situations, in which each option has one target or none. Yes is 1 and no is 0."""
    everyone, nobody = np.arange(size), np.full(size, NOBODY)
    columns = {
        question: np.array(value, np.float64, ndmin=1) for question, value in answers.items()
    }
    found = []
    for option in utility.options:
        has_target = not option.targets.strip() or columns[targets_of(option)].all()
        present = slice(size if has_target and not option.muted else 0)
        some = Candidates(option, everyone[present], nobody[present])
        if option.condition.strip():
            some.allowed = np.broadcast_to(columns[condition_of(option)] != 0, size)[present]
        for number, consideration in enumerate(option.considerations):
            question = input_of(option, source_of(project, consideration))
            some.readings[number] = Reading(columns[question], per_target=False)
        found.append(some)
    return found


def judged(
    project: Project,
    utility: Utility,
    overrides: Sequence[Override],
    measured: Sequence[Candidates],
    size: int,
) -> Sheet:
    """The best in each situation, for an agent with no past: no momentum, and no cooldowns."""
    found = []
    for some in measured:
        weight, sources = _settings(project, some.option, overrides)
        found.append(replace(some, weight=weight, responses=list(map(Response.of, sources))))
    sheet = Sheet(utility, np.arange(size), found, compiled=size > 1)
    # Uncompiled, numpy would warn of a range that is all but empty.
    with np.errstate(over="ignore"):
        for some in found:
            for number, reading in some.readings.items():
                sheet.weigh(some, number, reading)
    sheet.winner = sheet.select()
    return sheet


class Judge:
    """Judges the same situations again and again, scoring only the options that have changed."""

    def __init__(self, measured: Sequence[Candidates], size: int) -> None:
        self._measured, self._rows = measured, np.arange(size)
        self._final = Sheet(Utility(), self._rows, [])  # each option's best target
        self._ranks: list[tuple[int, bool]] = []
        self._scored_with: dict[int, object] = {}

    def __call__(
        self, project: Project, utility: Utility, overrides: Sequence[Override]
    ) -> tuple[Ints, Floats]:
        """For each situation, the position of the best option (or -1) and its score."""
        rows, ranks = self._rows, [(option.rank, option.fallback) for option in utility.options]
        if ranks != self._ranks:
            finalists = [Candidates(option, rows, rows) for option in utility.options]
            self._final = Sheet(utility, rows, finalists)
            self._ranks, self._scored_with = ranks, {}
        final = self._final
        for place, (option, some) in enumerate(zip(utility.options, self._measured, strict=True)):
            settings = _settings(project, option, overrides), utility.compensation
            if settings != self._scored_with.get(place):
                heat = judged(
                    project, utility, overrides, [replace(some, option=option)], len(rows)
                )
                final.score[final.found[place].span] = heat.winning_scores()
                self._scored_with[place] = settings
        final.winner = final.select()
        return final.winning_options(), final.winning_scores()


def _settings(
    project: Project, option: Option, overrides: Sequence[Override]
) -> tuple[float, list[Consideration]]:
    sources = [overridden(source_of(project, one), overrides) for one in option.considerations]
    return overridden(option, overrides).weight, sources
