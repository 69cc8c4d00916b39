"""Compiling kernels that call kernels of other files."""

import zlib
from pathlib import Path
from types import FunctionType
from typing import cast

import numba

from ..kernel import Function


def _sources(function: FunctionType, seen: set[FunctionType]) -> set[str]:
    """The files of a function and of every kernel that it reaches."""
    seen.add(function)
    files = {function.__code__.co_filename}
    for name in function.__code__.co_names:
        callee = getattr(function.__globals__.get(name), "py_func", None)
        if isinstance(callee, FunctionType) and callee not in seen:
            files |= _sources(callee, seen)
    return files


def entry(function: Function) -> Function:
    """Compile a function that Python calls and that allocates nothing. Its callees come first."""
    files = sorted(_sources(cast(FunctionType, function), set()))
    # numba names its cache file after the function, and overlooks changes to other files.
    function.__qualname__ += f"_{zlib.crc32(b''.join(Path(f).read_bytes() for f in files)):08x}"
    compiler = numba.njit(
        cache=True, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True
    )
    return cast(Function, compiler(function))


def inline(function: Function) -> Function:
    """Compile a function that only kernels call, into them: passing many arrays is not free."""
    compiler = numba.njit(
        error_model="numpy",
        _nrt=False,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        forceinline=True,
    )
    return cast(Function, compiler(function))
