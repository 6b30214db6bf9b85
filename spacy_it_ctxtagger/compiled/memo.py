"""Remember what was computed for 64-bit keys, a whole array of keys at a time."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Hashes, Ints, appended
from .key_table import KeyTable


class Memo(dict[str, NDArray[Any]]):
    """Named arrays with a row for each key met. Rows past the first `count` are spare.

    It is of no use after an error or an interrupt in `number`.
    """

    def __init__(self, **dtypes: Any) -> None:
        super().__init__({name: np.zeros(0, dtype) for name, dtype in dtypes.items()})
        self.count = 0
        self._table = KeyTable()

    def number(self, keys: Hashes, compute: Callable[[Ints], Mapping[str, Any]]) -> Ints:
        """Give each key's row. `compute` makes the new rows, from their keys' first places."""
        numbers, firsts = self._table.number(keys)
        if len(firsts):
            for name, rows in compute(firsts).items():
                self[name] = appended(self[name], self.count, rows)
            self.count += len(firsts)
        return numbers
