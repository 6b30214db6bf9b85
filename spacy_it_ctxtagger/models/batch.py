"""A batch of documents as flat arrays of words, with white space set aside."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..italian.kinds import SPACE, space_kind, word_kind
from ..italian.spelling import key_of, spelling_of
from .arrays import Hashes, Ints, with_room
from .jit import jit
from .key_table import KeyTable


class NewForms(NamedTuple):
    """The forms that an index met for the first time, in the order of their numbers."""

    spellings: list[str]
    keys: list[str]
    kinds: list[int]


_NO_FORMS = NewForms([], [], [])


class Batch(NamedTuple):
    """The tokens of some documents. A word is a token that is not white space.

    A passage is a document, or a part of it between blank lines. No window reaches
    outside its passage.
    """

    docs: Sequence[Doc]
    # Where each document's tokens start, then where the last one's end.
    bounds: list[int]
    orths: Hashes
    # For each word: its place among the tokens, its number, kind and passage.
    positions: Ints
    numbers: Ints
    kinds: Ints
    passages: Ints
    new: NewForms

    def passage_lengths(self) -> Ints:
        return np.bincount(self.passages).astype(np.int32)

    def split(self, rows: NDArray[Any]) -> list[NDArray[Any]]:
        """Cut an array with a row for each token into one for each document."""
        return [rows[a:b] for a, b in zip(self.bounds, self.bounds[1:], strict=False)]


def read_attrs(docs: Sequence[Doc], attrs: list[int]) -> Hashes:
    """Read attributes of all tokens: a column each, or a vector for one attribute."""
    if len(docs) == 1:
        return docs[0].to_array(attrs)
    return np.concatenate([doc.to_array(attrs) for doc in docs])


class FormIndex:
    """Numbers the distinct forms that it reads, and analyses each of them once."""

    def __init__(self) -> None:
        self._table = KeyTable()
        self._kinds = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return self._table.count

    def read(self, docs: Sequence[Doc]) -> Batch:
        """Read one or more documents of one vocabulary."""
        orths = read_attrs(docs, [ORTH])
        numbers, firsts = self._table.number(orths)
        new = self._add(docs[0].vocab.strings, orths[firsts]) if len(firsts) else _NO_FORMS
        bounds = [0, *accumulate(map(len, docs))]
        words = np.empty((4, len(orths)), np.int32)
        count = _find_words(numbers, self._kinds, np.array(bounds), words)
        if count < len(orths):
            words = words[:, :count]
        return Batch(docs, bounds, orths, words[0], words[1], words[2], words[3], new)

    def _add(self, strings: StringStore, orths: Hashes) -> NewForms:
        spellings, keys, kinds = new = NewForms([], [], [])
        for orth in orths.tolist():
            form = strings[orth]
            spellings.append(spelling := spelling_of(form))
            keys.append(key := key_of(spelling))
            kinds.append(space_kind(form) if form.isspace() else word_kind(key))
        count = self._table.count
        self._kinds = with_room(self._kinds, count)
        self._kinds[count - len(kinds) : count] = kinds
        return new


@jit
def _find_words(numbers: Ints, kinds: Ints, bounds: NDArray[np.int64], words: Ints) -> int:
    count, passage = 0, -1
    for doc in range(len(bounds) - 1):
        line_breaks = 2
        for position in range(bounds[doc], bounds[doc + 1]):
            kind = kinds[numbers[position]]
            if kind <= SPACE:
                line_breaks += SPACE - kind
                continue
            passage += line_breaks >= 2
            line_breaks = 0
            words[0, count] = position
            words[1, count] = numbers[position]
            words[2, count] = kind
            words[3, count] = passage
            count += 1
    return count
