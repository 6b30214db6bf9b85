"""64-bit hashes of code points. Saved weights depend on them."""

from typing import Any

import numpy as np

from .jit import jit

_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


@jit
def mix(value: np.uint64, more: Any) -> np.uint64:
    value = (value ^ np.uint64(more)) * _FNV_PRIME
    return value ^ (value >> np.uint64(29))


@jit
def hash_codes(codes: Any, start: int, end: int) -> np.uint64:
    """Hash `codes[start:end]`; 0 if that is empty."""
    value = _FNV_BASIS
    for i in range(start, end):
        value = mix(value, codes[i])
    return value if start < end else np.uint64(0)


@jit
def end_of(codes: Any, start: int, separator: int) -> int:
    """Find the first `separator` from `start` on. There must be one."""
    while codes[start] != separator:
        start += 1
    return start
