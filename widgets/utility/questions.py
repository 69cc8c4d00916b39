"""What a decider asks of the world, as the sliders and the axes of a decision map list it."""

from dataclasses import dataclass

from ...model.considerations import Question, condition_of, input_of, source_of, targets_of
from ...model.personalities import overridden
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
    for option in tuning.utility.options:
        if option.targets.strip():
            switches[targets_of(option)] = Dial(f"any({_one_line(option.targets)})")
        if option.condition.strip():
            switches[condition_of(option)] = Dial(_label(condition_of(option)))
        for listed in option.considerations:
            node = overridden(source_of(project, listed), tuning.overrides)
            question = input_of(option, node)
            ends, unit = [node.low, node.high + (node.low == node.high)], node.unit
            if known := dials.get(question):
                ends, unit = [*ends, known.low, known.high], known.unit or unit
            dials[question] = Dial(_label(question), min(ends), max(ends), unit)
    return dials | switches


def _label(question: Question) -> str:
    text = _one_line(question.text) or "(no input yet)"
    return f"{text} of {_one_line(question.about)}" if question.about else text


def _one_line(text: str) -> str:
    return " ".join(text.split())
