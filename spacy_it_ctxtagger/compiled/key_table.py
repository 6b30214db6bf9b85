"""A hash table that numbers 64-bit keys, a whole array at a time."""

import numpy as np

from .arrays import Hashes, Ints
from .jit import jit
from .lanes import prefetch

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
# A large table is not in the processor's cache, so cells are asked for this far ahead.
_AHEAD = 16


class KeyTable:
    """Gives each distinct key the next number, from 0."""

    def __init__(self, room: int = 1000) -> None:
        self.count = 0
        # Rows of (key, number + 1), so that a row of zeros is free.
        self.cells = np.zeros((2 << room.bit_length(), 2), np.uint64)

    def number(self, keys: Hashes) -> tuple[Ints, Ints]:
        """Give each key's number, and the positions where new keys first appear."""
        numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
        old_count, done = self.count, 0
        while True:
            done, self.count = _number(
                self.cells, self.count, keys, done, numbers, firsts, old_count
            )
            if done == len(keys):
                return numbers, firsts[: self.count - old_count]
            larger = np.zeros((4 * len(self.cells), 2), np.uint64)
            _move(self.cells, larger)
            self.cells = larger

    def find(self, keys: Hashes) -> Ints:
        """Give each key's number; 0 for one that has none."""
        numbers = np.empty(len(keys), np.int32)
        _find_all(self.cells, keys, numbers)
        return numbers


@jit
def _home(cells: Hashes, key: np.uint64) -> int:
    return int(np.int64((key * _SCRAMBLE) >> np.uint64(32)) & (len(cells) - 1))


@jit
def _find(cells: Hashes, key: np.uint64) -> int:
    mask, place = len(cells) - 1, _home(cells, key)
    while cells[place, 1] and cells[place, 0] != key:
        place = (place + 1) & mask
    return int(place)


@jit
def _look_ahead(cells: Hashes, keys: Hashes, position: int) -> None:
    prefetch(cells, _home(cells, keys[min(position + _AHEAD, len(keys) - 1)]), 0)


@jit
def _number(
    cells: Hashes,
    count: int,
    keys: Hashes,
    start: int,
    numbers: Ints,
    firsts: Ints,
    old_count: int,
) -> tuple[int, int]:
    """Stop early, at the position returned, if the table gets half full."""
    for position in range(start, len(keys)):
        _look_ahead(cells, keys, position)
        place = _find(cells, keys[position])
        if not cells[place, 1]:
            if 2 * count >= len(cells):
                return position, count
            firsts[count - old_count] = position
            count += 1
            cells[place, 0] = keys[position]
            cells[place, 1] = count
        numbers[position] = np.int64(cells[place, 1]) - 1
    return len(keys), count


@jit
def number_of(cells: Hashes, key: np.uint64) -> int:
    """Give a key's number from a table's `cells`; 0 if it has none."""
    stored = int(np.int64(cells[_find(cells, key), 1]))
    return max(stored - 1, 0)


@jit
def _find_all(cells: Hashes, keys: Hashes, numbers: Ints) -> None:
    for position in range(len(keys)):
        _look_ahead(cells, keys, position)
        numbers[position] = number_of(cells, keys[position])


@jit
def _move(cells: Hashes, larger: Hashes) -> None:
    for old in range(len(cells)):
        if cells[old, 1]:
            place = _find(larger, cells[old, 0])
            larger[place, 0] = cells[old, 0]
            larger[place, 1] = cells[old, 1]
