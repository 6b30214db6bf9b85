"""Compile with Numba, keeping the machine code on disk where that is possible."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from ..errors import SetupError
from .cache import CodeCache

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise SetupError(
        "spacy-it-ctxtagger has loops that work only when compiled: unset NUMBA_DISABLE_JIT."
    )


def jit(function: Function) -> Function:
    """Compile a function on its first call."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    # Where no folder is writable, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = CodeCache(function)
    return cast(Function, compiled)
