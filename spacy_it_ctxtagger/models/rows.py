"""Sum a table's rows, and send gradients back to them. Thinc's own loops take twice as long."""

import numpy as np

from ..compiled.arrays import Floats, Ints
from ..compiled.jit import jit


@jit
def sum_rows(table: Floats, rows: Ints) -> Floats:
    """Give `table[rows].sum(axis=1)`."""
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    for i in range(len(rows)):
        for row in rows[i]:
            for column in range(table.shape[1]):
                sums[i, column] += table[np.uint32(row), column]
    return sums


@jit
def add_to_rows(table: Floats, rows: Ints, values: Floats) -> None:
    """Add `values[i]` to each of `table[rows[i]]`."""
    for i in range(len(rows)):
        for row in rows[i]:
            for column in range(table.shape[1]):
                table[np.uint32(row), column] += values[i, column]
