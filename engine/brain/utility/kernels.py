"""`loops`, compiled."""

from numba.extending import register_jitable

from ....model.curves import formula, through
from ...kernel import kernel
from . import loops

for _helper in (formula, through, loops.clamped):
    register_jitable(error_model="numpy", forceinline=True)(_helper)

weigh, select = kernel(loops.weigh), kernel(loops.select)
