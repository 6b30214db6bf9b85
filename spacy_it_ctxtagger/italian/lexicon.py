"""A dictionary of Italian word forms: their word classes, lemmas and cells."""

import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import srsly

from ..compiled.arrays import Ints
from ..compiled.word_table import WordTable
from .fused import clitic_splits, host_cell
from .kinds import ECCO, NEEDS_SPLIT, ONE_CLITIC, TWO_CLITICS, space_kind, word_kind
from .spelling import key_of, spelling_of
from .variants import as_printed, typed_variants, without_stress

VERB, NOUN, ADJECTIVE, ADVERB = "verb", "noun", "adj", "adv"
# These say only that a form is a name, is English too, or occurs with no likely reading.
NAME, FOREIGN, UNEXPLAINED = "name", "foreign", "unexplained"
WORD_CLASSES = {
    **dict.fromkeys(("VERB", "AUX"), VERB),
    **dict.fromkeys(("CCONJ", "SCONJ"), "conj"),
    **{upos: upos.lower() for upos in ("NOUN", "ADJ", "ADV", "ADP", "DET", "PRON", "INTJ")},
}
# How many of a form's uses a reading is thought to have.
RARE, SOME, MANY, MOST = range(4)
SUMMARY_COUNT = 5
# A verb that the lexicon lacks is one in -are, so `sinoviti` is no `sinovi` + `ti`.
_NEW_VERB = re.compile(
    "(?:a|ar|ate|ando|iamo)(?:[mtcvs]e|glie|[cv]i)?(?:[mtcvs]i|g?l[oaie']|n[e'])$"
)
_CLITICS = ONE_CLITIC | TWO_CLITICS


class Reading(NamedTuple):
    """One way to read a form."""

    word_class: str
    lemma: str
    cells: tuple[str, ...] = ()
    share: int = MOST


class Edit(NamedTuple):
    """A reading with its lemma as an edit of the key: letters cut, then letters added."""

    word_class: str
    cut: int
    added: str
    cells: tuple[str, ...]
    share: int = MOST

    def apply(self, key: str) -> str:
        return key[: len(key) - self.cut] + self.added


class Entry(NamedTuple):
    """What thousands of forms may have in common. The likeliest edit comes first."""

    edits: tuple[Edit, ...]
    # A dictionary lists the form, so these are its only cells. Otherwise they are inferred.
    is_listed: bool = False

    def cells(self, word_class: str) -> tuple[str, ...]:
        found = (edit.cells for edit in self.edits if edit.word_class == word_class)
        return tuple(dict.fromkeys(cell for cells in found for cell in cells))


class Spelled(NamedTuple):
    """What a lexicon says of some forms."""

    spellings: list[str]
    # The standard word's, where a form is another way of typing one.
    keys: list[str]
    kinds: list[int]
    entries: Ints
    # What remains of each once its clitics are stripped.
    hosts: list[str]
    lexicon: "Lexicon"


class Lexicon:
    """Maps keys to entries. Build one with `pack`; open it with `open_lexicon`.

    Besides words, it has a key such as `noun -ioni` for how words with that ending inflect.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        stored = srsly.msgpack_loads(zlib.decompress(data), use_list=False)
        # The lexicon in a pipeline of format 1 has only what that model's features need.
        self.is_full = "cells" in stored
        self._cells, self._entries = stored.get("cells"), stored["entries"]
        self.entry, self._host_summary = cache(self._unpack), cache(self._summarise_host)
        # For each entry: checksums of what it says, which are features of its forms.
        self.summaries = np.zeros((len(self._entries), SUMMARY_COUNT), np.uint64)
        self.summaries[:, : len(stored["summaries"][0])] = stored["summaries"]
        self.entry_numbers = WordTable(stored["keys"], np.frombuffer(stored["numbers"], "<u2"))

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return open_lexicon, (self.data,)

    def __len__(self) -> int:
        """Count the entries."""
        return len(self._entries)

    def __getitem__(self, key: str) -> Entry:
        return self.entry(self.entry_numbers.get(key))

    def words(self) -> list[str]:
        """List the keys of the words, which are not kept in memory."""
        keys = srsly.msgpack_loads(zlib.decompress(self.data))["keys"].split("\n")
        return [key for key in keys if " " not in key]

    def standard_key(self, key: str) -> str:
        """Give the standard word's key for `piu`, `cmq` or `bellooo`."""
        return key if self.entry_numbers.get(key) else self._listed_variant(key)

    def standardise(self, keys: Sequence[str]) -> tuple[list[str], Ints]:
        """Do as `standard_key` for many keys, and give their entries' numbers."""
        keys, numbers = list(keys), self.entry_numbers.get_all(keys)
        for place in np.flatnonzero(numbers == 0).tolist() if self.is_full else ():
            if (standard := self._listed_variant(keys[place])) is not keys[place]:
                keys[place], numbers[place] = standard, self.entry_numbers.get(standard)
        return keys, numbers

    def printed(self, key: str) -> str:
        """Spell a listed key with the accents that it has in print."""
        if key.isascii():
            return key
        lemmas = (edit.apply(key) for edit in self[key].edits if edit.cut)
        plain = without_stress(key)
        spellings = (lemma for lemma in lemmas if key_of(lemma) in (key, plain))
        return next(spellings, as_printed(key))

    def readings(self, key: str, word_class: str) -> list[Reading]:
        """List a key's readings in one word class, the likeliest first."""
        return [
            Reading(word_class, edit.apply(key), edit.cells, edit.share)
            for edit in self[key].edits
            if edit.word_class == word_class
        ]

    def is_lemma(self, key: str, *word_classes: str) -> bool:
        return any(
            edit.word_class in word_classes and edit.apply(key) == key
            for edit in self[key].edits
        )

    def spell(self, texts: Sequence[str]) -> "Spelled":
        """Look some forms up."""
        spellings = list(map(spelling_of, texts))
        keys, numbers = self.standardise(list(map(key_of, spellings)))
        kinds = [
            space_kind(text) if text.isspace() else word_kind(key)
            for text, key in zip(texts, keys, strict=True)
        ]
        hosts = [""] * len(keys)
        for place, kind in enumerate(kinds):
            if kind > 0 and kind & _CLITICS:
                hosts[place] = host = self.clitic_summary(keys[place])
                if self.is_full and not kind & ECCO:
                    entry = self.entry(int(numbers[place]))
                    if host and not entry.cells(VERB):
                        kinds[place] |= NEEDS_SPLIT
                    elif not host and (entry.edits or not _NEW_VERB.search(keys[place])):
                        kinds[place] &= ~_CLITICS
        return Spelled(spellings, keys, kinds, numbers, hosts, self)

    def clitic_summary(self, key: str) -> str:
        """Say which verb cells remain once one or two clitics are stripped."""
        summary = ""
        for count, parts in clitic_splits(key).items():
            if number := self.entry_numbers.get(parts[0]):
                summary += self._host_summary(number, count, parts[1])
        return summary

    def _summarise_host(self, number: int, count: int, clitic: str) -> str:
        entry = self.entry(number)
        cell = host_cell(entry.cells(VERB), clitic)
        # `renale` is no order to the rare verb `renare`.
        is_rare = all(edit.share == RARE for edit in entry.edits if cell in edit.cells)
        return f"{count}{cell}{'?' * is_rare}" if cell else ""

    def _listed_variant(self, key: str) -> str:
        for variant in typed_variants(key):
            entry = self[variant]
            if len(variant) < len(key) and (entry.edits or self.clitic_summary(variant)):
                return variant
            # `farci` is `far` + `ci`, not `farcì`.
            if entry.is_listed and not self.clitic_summary(key):
                return variant
        return key

    def _unpack(self, number: int) -> Entry:
        if not self.is_full:
            return Entry(tuple(Edit(*edit) for edit in self._entries[number]))
        is_listed, *rows = json.loads(self._entries[number])
        edits = (
            Edit(word_class, cut, added, tuple(self._cells[cell] for cell in cells), share)
            for word_class, cut, added, cells, share in rows
        )
        return Entry(tuple(edits), is_listed)


@lru_cache(maxsize=2)
def open_lexicon(data: bytes) -> Lexicon:
    """Open a packed lexicon; components that hold the same one share it."""
    return Lexicon(data)


@cache
def empty_lexicon() -> Lexicon:
    return Lexicon(pack({}))


def edit_of(key: str, reading: Reading) -> Edit:
    shared = len(key)
    while not reading.lemma.startswith(key[:shared]):
        shared -= 1
    word_class, lemma, cells, share = reading
    return Edit(word_class, len(key) - shared, lemma[shared:], cells, share)


def pack(entries: Mapping[str, Entry]) -> bytes:
    """Store a lexicon compactly. Entry 0 is the unknown word's."""
    numbered = {Entry(()): 0}
    keys = sorted(entries)
    numbers = [numbered.setdefault(entries[key], len(numbered)) for key in keys]
    names = sorted({cell for entry in numbered for edit in entry.edits for cell in edit.cells})
    cells = {name: number for number, name in enumerate(names)}

    def packed(entry: Entry) -> str:
        """A run needs few of the entries, so each is parsed when it is first used."""
        rows = [edit._replace(cells=[cells[c] for c in edit.cells]) for edit in entry.edits]  # type: ignore[arg-type]
        return json.dumps([entry.is_listed, *rows], separators=(",", ":"))

    stored = {
        "keys": "\n".join(keys),
        "numbers": np.array(numbers, "<u2").tobytes(),
        "cells": names,
        "entries": list(map(packed, numbered)),
        "summaries": np.array(list(map(_summarise, numbered)), "<u4"),
    }
    return zlib.compress(srsly.msgpack_dumps(stored), 9)


def _summarise(entry: Entry) -> list[int]:
    """Checksum an entry's word classes, verb cells, other cells, shares and likeliest cells."""

    def joined(parts: Iterable[str]) -> str:
        return " ".join(sorted(set(parts)))

    edits = [edit for edit in entry.edits if edit.share > RARE] or list(entry.edits)
    mark = "" if entry.is_listed else "?"
    shares = {edit.word_class: edit.share for edit in reversed(entry.edits)}
    texts = (
        joined(edit.word_class for edit in edits) + mark,
        joined(entry.cells(VERB)),
        joined(f"{e.word_class} {e.cells}" for e in edits if e.word_class != VERB),
        joined(f"{word_class}{share}" for word_class, share in shares.items()) + mark,
        joined(f"{edit.word_class} {edit.cells}" for edit in edits[:1]),
    )
    return [zlib.crc32(text.encode()) for text in texts]
