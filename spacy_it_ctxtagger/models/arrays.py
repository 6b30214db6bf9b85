"""Names for the array types, and arrays that grow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]


def with_room(array: NDArray[Any], rows: int, fill: Any = 0) -> NDArray[Any]:
    """Give `array`, or a longer copy of it, with at least this many rows."""
    if rows <= len(array):
        return array
    longer = np.full((2 * rows, *array.shape[1:]), fill, array.dtype)
    longer[: len(array)] = array
    return longer
