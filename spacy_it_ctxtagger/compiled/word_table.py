"""A fixed map from words to numbers, which is quick to open and to ask many words at once.

A `dict` of 400,000 words is slow to build, and misses the processor's cache several times
for each look-up.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Hashes, Ints, code_points
from .hashing import end_of, hash_codes
from .jit import jit
from .key_table import KeyTable, number_of

_SEPARATOR = "\0"


class WordTable:
    """Gives 0 for a word that it lacks. No word may have a NUL character."""

    def __init__(self, lines: str, values: Any) -> None:
        """`lines` has distinct words, a line each, in the order of their `values`."""
        # The empty word comes first, so that it stands for all unknown ones.
        hashes = _hash_each(code_points(f"\n{lines}\n"), ord("\n"), len(values) + 1)
        self._table = KeyTable(len(hashes))
        self._table.number(hashes)
        self._values: Ints = np.append(0, values).astype(np.int32)

    def get(self, word: str) -> int:
        # Python has a shortcut to this codec, which starts with a byte-order mark.
        return _get(self._table.cells, self._values, word.encode("utf-32"))

    def get_all(self, words: Sequence[str]) -> Ints:
        codes = code_points(_SEPARATOR.join(words) + _SEPARATOR)
        return self._values.take(
            self._table.find(_hash_each(codes, ord(_SEPARATOR), len(words)))
        )


@jit
def _hash_each(codes: Any, separator: int, count: int) -> Hashes:
    hashes, start = np.empty(count, np.uint64), 0
    for word in range(count):
        end = end_of(codes, start, separator)
        hashes[word], start = hash_codes(codes, start, end), end + 1
    return hashes


@jit
def _get(cells: Hashes, values: Ints, encoded: bytes) -> int:
    codes = np.frombuffer(encoded, np.uint32)
    return int(values[number_of(cells, hash_codes(codes, 1, len(codes)))])
