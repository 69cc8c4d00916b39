"""Checks that the options of several commands share."""

import math
from pathlib import Path
from typing import Any

import click


class Output(click.Path):
    """A file to write. Its folder is looked for at once, so that a long job is not wasted."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path: Any = super().convert(value, param, ctx)
        if not path.parent.is_dir():
            self.fail(f"there is no folder {path.parent}.", param, ctx)
        return path


def a_length(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("nan is not a length of time.")
    return value
