"""The one way that inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba, without fastmath: results must not depend on how rows are batched."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
