"""Decorators for navigation's kernels.

Python hands these all their memory. They can then do without reference counts, which on tuples of
many arrays cost more than the arithmetic.

numba's cache does not notice a changed callee in another file: after editing one, delete this
folder's __pycache__.
"""

from typing import cast

import numba

from ..kernel import Function


def entry(function: Function) -> Function:
    """Compile a function that Python calls: `kernel`, for code that allocates nothing."""
    compiler = numba.njit(
        cache=True, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True
    )
    return cast(Function, compiler(function))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. With no Python wrapper it compiles sooner."""
    compiler = numba.njit(
        error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(Function, compiler(function))


def template(function: Function) -> Function:
    """Paste a function into its callers, so that it can take a function and still be cached."""
    return cast(Function, numba.njit(inline="always")(function))
