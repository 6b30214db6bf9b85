"""A dictionary of Italian word forms: their word classes, lemmas and verb cells."""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import srsly

from ..compiled.word_table import WordTable
from .fused import clitic_splits, host_cell

VERB, NOUN, ADJECTIVE, ADVERB, NAME = "verb", "noun", "adj", "adv", "name"
WORD_CLASSES = {"VERB": VERB, "AUX": VERB, "NOUN": NOUN, "ADJ": ADJECTIVE, "ADV": ADVERB}


class Reading(NamedTuple):
    """One way to read a form. Only verbs have cells."""

    word_class: str
    lemma: str
    cells: tuple[str, ...] = ()


# A reading with its lemma as an edit of the key: letters cut, then letters added.
# Thousands of forms share each tuple of edits, which is called an entry.
Edit = tuple[str, int, str, tuple[str, ...]]


class Lexicon:
    """Maps keys to readings. Build one with `pack`; open it with `open_lexicon`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        stored = srsly.msgpack_loads(zlib.decompress(data), use_list=False)
        self.entries: tuple[tuple[Edit, ...], ...] = stored["entries"]
        # For each entry: the cells of all its verbs.
        self.cells = [sum((edit[3] for edit in entry), ()) for entry in self.entries]
        # For each entry: the word classes in which a form is its own lemma.
        self._lemma_classes = [
            [word_class for word_class, cut, added, _ in entry if not cut and not added]
            for entry in self.entries
        ]
        # For each entry: checksums of its word classes, verb cells and inflection.
        self.summaries = np.array(stored["summaries"], np.uint64)
        self._keys: str = stored["keys"]
        self.entry_numbers = WordTable(self._keys, np.frombuffer(stored["numbers"], "<u2"))

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return open_lexicon, (self.data,)

    def all_keys(self) -> list[str]:
        return self._keys.split("\n")

    def readings(self, key: str, word_class: str) -> list[Reading]:
        """List a key's readings in one word class, the likeliest first."""
        return [
            Reading(found, key[: len(key) - cut] + added, cells)
            for found, cut, added, cells in self.entries[self.entry_numbers.get(key)]
            if found == word_class
        ]

    def is_lemma(self, key: str, word_class: str) -> bool:
        return word_class in self._lemma_classes[self.entry_numbers.get(key)]

    def clitic_summary(self, key: str) -> str:
        """Say which verb cells remain once one or two clitics are stripped."""
        summary = ""
        for count, parts in clitic_splits(key).items():
            if entry := self.entry_numbers.get(parts[0]):
                if cell := host_cell(self.cells[entry], parts[1]):
                    summary += f"{count}{cell}"
        return summary


@lru_cache(maxsize=2)
def open_lexicon(data: bytes) -> Lexicon:
    """Open a packed lexicon; components that hold the same one share it."""
    return Lexicon(data)


def pack(readings: Mapping[str, Sequence[Reading]]) -> bytes:
    """Store a lexicon compactly. Entry 0 is the unknown word's."""
    entries: dict[tuple[Edit, ...], int] = {(): 0}
    keys = sorted(readings)
    numbers = [
        entries.setdefault(tuple(_edit(key, one) for one in readings[key]), len(entries))
        for key in keys
    ]
    stored = {
        "keys": "\n".join(keys),
        "numbers": np.array(numbers, "<u2").tobytes(),
        "entries": list(entries),
        "summaries": list(map(_summarise, entries)),
    }
    return zlib.compress(srsly.msgpack_dumps(stored), 9)


def _edit(key: str, reading: Reading) -> Edit:
    shared = len(key)
    while not reading.lemma.startswith(key[:shared]):
        shared -= 1
    return reading.word_class, len(key) - shared, reading.lemma[shared:], reading.cells


def _summarise(entry: tuple[Edit, ...]) -> list[int]:
    classes = " ".join(sorted({edit[0] for edit in entry}))
    cells = " ".join(sorted({cell for edit in entry for cell in edit[3]}))
    inflection = " ".join(
        f"{word_class}-{cut}+{added}"
        for word_class, cut, added, _ in entry
        if word_class in (NOUN, ADJECTIVE)
    )
    return [zlib.crc32(text.encode()) for text in (classes or "none", cells, inflection)]
