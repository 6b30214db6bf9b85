"""Numbered pieces of text, which compiled code joins into UTF-8."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...compiled.arrays import appended
from ...compiled.jit import jit

Numbers = NDArray[np.int64]
_LONGEST_NUMERAL = 20
_DIGIT_ZERO = ord("0")


def utf8(text: str) -> bytes:
    """Encode text. Half a surrogate pair, which a JSON field may hold, stays an escape."""
    return text.encode("utf-8", "backslashreplace")


class Pieces:
    """In place of a piece's number, `~n` stands for the whole number `n`, written out."""

    def __init__(self) -> None:
        self.count = 0
        self._bytes = np.zeros(0, np.uint8)
        # Where each piece starts, then where the last one ends.
        self._bounds = np.zeros(1, np.int64)

    @property
    def size(self) -> int:
        """The bytes in all the pieces."""
        return int(self._bounds[self.count])

    def add(self, texts: Sequence[str]) -> range:
        """Keep some pieces, and give their numbers."""
        encoded = list(map(utf8, texts))
        first, used = self.count, self.size
        self._bytes = appended(self._bytes, used, np.frombuffer(b"".join(encoded), np.uint8))
        ends = used + np.cumsum(np.fromiter(map(len, encoded), np.int64))
        self._bounds = appended(self._bounds, first + 1, ends)
        self.count += len(texts)
        return range(first, self.count)

    def join(self, rows: Numbers, cuts: Numbers) -> list[memoryview]:
        """Join the pieces in the rows from each cut to the next."""
        cuts = cuts * math.prod(rows.shape[1:])
        joined, ends = _join(self._bytes, self._bounds, rows.ravel(), cuts)
        view = joined.data
        return [view[start:end] for start, end in pairwise(ends.tolist())]


@jit
def _join(source: Any, bounds: Numbers, numbers: Numbers, cuts: Numbers) -> tuple[Any, Numbers]:
    size = 0
    for number in numbers:
        size += _LONGEST_NUMERAL if number < 0 else bounds[number + 1] - bounds[number]
    joined, ends = np.empty(size, np.uint8), np.zeros(len(cuts), np.int64)
    end = 0
    for cut in range(1, len(cuts)):
        for number in numbers[cuts[cut - 1] : cuts[cut]]:
            if number < 0:
                end = _write_numeral(~number, joined, end)
            else:
                start, length = bounds[number], bounds[number + 1] - bounds[number]
                # Unsigned indices spare Numba a test for negative ones.
                for i in range(length):
                    joined[np.uint64(end + i)] = source[np.uint64(start + i)]
                end += length
        ends[cut] = end
    return joined, ends


@jit
def _write_numeral(value: int, joined: Any, start: int) -> int:
    end, rest = start + 1, value // 10
    while rest:
        end, rest = end + 1, rest // 10
    for place in range(end - 1, start - 1, -1):
        joined[place], value = _DIGIT_ZERO + value % 10, value // 10
    return end
