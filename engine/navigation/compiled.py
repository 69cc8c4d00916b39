"""Decorators for navigation's kernels.

Python hands these all their memory. They can then do without reference counts, which on tuples of
many arrays cost more than the arithmetic.
"""

import zlib
from pathlib import Path
from typing import cast

import numba

from ..kernel import Function


def _edition() -> str:
    """A checksum of this folder's source."""
    sources = (file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return f"{zlib.crc32(b''.join(sources)):08x}"


_EDITION = _edition()


def entry(function: Function) -> Function:
    """Compile a function that Python calls: `kernel`, for code that allocates nothing."""
    # numba names its cache file after the function, and overlooks changes to other files.
    function.__qualname__ += f"_{_EDITION}"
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
