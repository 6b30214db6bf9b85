"""Names for the array types, and arrays that grow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]


def appended(array: NDArray[Any], used: int, rows: Any) -> NDArray[Any]:
    """Put `rows` after the rows in use, in `array` or, if that is full, in a longer copy."""
    end = used + len(rows)
    if end > len(array):
        longer = np.empty((2 * end, *array.shape[1:]), array.dtype)
        longer[:used] = array[:used]
        array = longer
    array[used:end] = rows
    return array


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)
