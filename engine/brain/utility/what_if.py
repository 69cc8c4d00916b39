"""Scoring inputs that are supposed, or were measured earlier, with the agents' own scorer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ....model.archetypes import Override
from ....model.considerations import Question, condition_of, input_of, source_of, targets_of
from ....model.personalities import overridden
from ....model.project import Project
from ....model.work import Utility
from ...arrays import Floats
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
    for option, some in zip(utility.options, measured, strict=True):
        sources = (overridden(source_of(project, one), overrides) for one in option.considerations)
        responses, weight = list(map(Response.of, sources)), overridden(option, overrides).weight
        found.append(replace(some, option=option, responses=responses, weight=weight, readings={}))
    sheet = Sheet(utility, np.arange(size), found, compiled=size > 1)
    with np.errstate(
        over="ignore"
    ):  # Uncompiled, numpy would warn of a range that is all but empty.
        for some, before in zip(found, measured, strict=True):
            for number, reading in before.readings.items():
                sheet.weigh(some, number, reading)
    sheet.winner = sheet.select()
    return sheet
