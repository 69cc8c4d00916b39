"""What is wrong with a project. Each module here has a `find` for one subject."""

from ..catalogue import Catalogue
from ..project import Project
from . import charts, evidence, expressions, maps, references, scenarios, utility
from .problem import Problem

__all__ = ["Problem", "problems"]

_SUBJECTS = (references, expressions, evidence, charts, utility, maps, scenarios)


def problems(project: Project, catalogue: Catalogue) -> list[Problem]:
    """Every problem, errors first."""
    found = [problem for subject in _SUBJECTS for problem in subject.find(project, catalogue)]
    return sorted(found, key=lambda problem: problem.severity != "error")
