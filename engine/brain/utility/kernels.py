"""`loops`, compiled."""

from numba.extending import register_jitable

from ....model.curves import formula, through
from ...kernel import kernel
from . import loops

for _helper in (formula, through, loops.clamped, loops.heights):
    register_jitable(error_model="numpy", forceinline=True)(_helper)

respond, select = kernel(loops.respond), kernel(loops.select)
