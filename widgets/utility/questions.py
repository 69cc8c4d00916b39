"""What a decider asks of the world, as the sliders and the axes of a decision map list it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...model.considerations import Question, condition_of, input_of, source_of, targets_of
from ...model.personalities import overridden
from ...model.work import Option
from .tuning import Tuning


@dataclass(frozen=True)
class Dial:
    """An input spans the ranges of all the considerations that read it."""

    label: str
    low: float = 0.0
    high: float = 1.0
    unit: str = ""

    def at(self, x: float) -> float:
        return self.low + x * (self.high - self.low)

    def place_of(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)


def dials_of(tuning: Tuning) -> dict[Question, Dial]:
    """Inputs first; then the yes/no questions."""
    project, dials, switches = tuning.document.project, dict[Question, Dial](), {}
    options = tuning.utility.options
    for option in options:
        if option.targets.strip():
            switches[targets_of(option)] = Dial(
                f"{_users(option.targets.strip(), options)}: has a target"
            )
        if option.condition.strip():
            switches[condition_of(option)] = Dial(_label(condition_of(option), options))
        for listed in option.considerations:
            node = overridden(source_of(project, listed), tuning.overrides)
            question = input_of(option, node)
            ends, unit = [node.low, node.high + (node.low == node.high)], node.unit
            if known := dials.get(question):
                ends, unit = [*ends, known.low, known.high], known.unit or unit
            dials[question] = Dial(_label(question, options), min(ends), max(ends), unit)
    return dials | switches


def _label(question: Question, options: Sequence[Option]) -> str:
    text = " ".join(question.text.split()) or "(no input yet)"
    return f"{_users(question.about, options)}: {text}" if question.about else text


def _users(targets: str, options: Sequence[Option]) -> str:
    return ", ".join(option.name for option in options if option.targets.strip() == targets)


def implied_by(questions: Iterable[Question]) -> dict[Question, float]:
    """To suppose something of a target is to suppose that there is one."""
    return {Question("targets", question.about): 1.0 for question in questions if question.about}
