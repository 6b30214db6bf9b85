"""A batch of documents as flat arrays of words, with white space set aside."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.tokens import Doc

from ..compiled.arrays import Ints, appended
from ..compiled.jit import jit
from ..compiled.key_table import KeyTable
from ..italian.kinds import SPACE, space_kind, word_kind
from ..italian.spelling import key_of, spelling_of
from .columns import TokenColumns


class NewForms(NamedTuple):
    """The forms that an index met for the first time, in the order of their numbers."""

    spellings: list[str]
    keys: list[str]
    kinds: list[int]


_NO_FORMS = NewForms([], [], [])


class WordBatch(NamedTuple):
    """The tokens of some documents. A word is a token that is not white space.

    A passage is a document, or a part of it between blank lines. No window reaches
    outside its passage.
    """

    tokens: TokenColumns
    # For each word: its place among the tokens, its number, kind and passage.
    positions: Ints
    numbers: Ints
    kinds: Ints
    passages: Ints
    new: NewForms

    def passage_lengths(self) -> Ints:
        return np.bincount(self.passages).astype(np.int32)


class FormIndex:
    """Numbers the distinct forms that it reads, and analyses each of them once."""

    def __init__(self) -> None:
        self._table = KeyTable()
        # These are all indexed by a form's number.
        self.spellings: list[str] = []
        self.keys: list[str] = []
        self.is_title = np.zeros(0, np.bool_)
        self._kinds = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return self._table.count

    def read(self, tokens: TokenColumns) -> WordBatch:
        orths = tokens[ORTH]
        numbers, firsts = self._table.number(orths)
        new = self._add(tokens.texts(orths.take(firsts))) if len(firsts) else _NO_FORMS
        words = np.empty((4, len(orths)), np.int32)
        count = _find_words(numbers, self._kinds, np.array(tokens.bounds), words)
        if count < len(orths):
            words = words[:, :count]
        return WordBatch(tokens, words[0], words[1], words[2], words[3], new)

    def _add(self, forms: list[str]) -> NewForms:
        spellings = list(map(spelling_of, forms))
        keys = list(map(key_of, spellings))
        kinds = [
            space_kind(form) if form.isspace() else word_kind(key)
            for form, key in zip(forms, keys, strict=True)
        ]
        known = len(self.keys)
        self.spellings += spellings
        self.keys += keys
        self.is_title = appended(self.is_title, known, list(map(str.istitle, spellings)))
        self._kinds = appended(self._kinds, known, kinds)
        return NewForms(spellings, keys, kinds)


def read_batch(docs: Sequence[Doc]) -> WordBatch:
    """Read documents with a new index, so that all their forms are in `WordBatch.new`."""
    return FormIndex().read(TokenColumns.of_docs(docs))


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
