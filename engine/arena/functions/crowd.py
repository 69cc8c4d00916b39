"""How an agent fares among the others."""

from ....model.base import Type
from ....model.catalogue import function
from ...arrays import Bools
from ...brain.frame import Frame
from . import arena_of


@function(Type.YES_NO, group="Self")
def is_stuck(frame: Frame) -> Bools:
    """Whether it has made no headway for as long as its patience, and has not got going since."""
    return arena_of(frame).agents.stuck[frame.rows]
