"""Gold annotation, lined up with the words that a model scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.training import Example

from ..compiled.arrays import Floats, Hashes
from ..engine.columns import read_attrs
from ..engine.forms import WordBatch

# `doc.user_data` key for a teacher's doubts: rows of (token, UPOS, tag, probability).
# An entity label stands in the place of the tag.
ALTERNATIVES = "ctxtagger_alternatives"


class Gold:
    """Gold attributes for each word of the examples' predicted documents.

    A word that is not exactly one gold token has zeros, which mean "unknown".
    """

    def __init__(self, examples: Sequence[Example], batch: WordBatch, attrs: list[int]) -> None:
        self._references = references = [example.reference for example in examples]
        values = read_attrs(references, [ORTH, *attrs])
        # Where each reference's tokens start, among those of all references.
        self._starts = np.cumsum([0, *map(len, references)])
        orths = batch.tokens.split(batch.tokens[ORTH])
        tokens = [
            _gold_tokens(example, np.array_equal(own, values[start:end, 0]), start)
            for example, own, start, end in zip(
                examples, orths, self._starts, self._starts[1:], strict=False
            )
        ]
        # For each word, its gold token or -1.
        self._tokens = np.concatenate(tokens)[batch.positions]
        blank = np.zeros((1, values.shape[1]), np.uint64)
        self.columns: Hashes = np.concatenate([values, blank])[self._tokens, 1:].T

    def add_alternatives(self, labels: Sequence[tuple[str, str]], truth: Floats) -> None:
        """Move some of each word's probability to the other labels that a teacher weighed."""
        word_of = np.full(self._starts[-1] + 1, -1)
        word_of[self._tokens] = np.arange(len(self._tokens))
        columns = {label: column for column, label in enumerate(labels)}
        rows = [
            (start + token, columns[upos, tag], probability)
            for doc, start in zip(self._references, self._starts.tolist(), strict=False)
            for token, upos, tag, probability in doc.user_data.get(ALTERNATIVES, ())
            if (upos, tag) in columns
        ]
        if rows:
            tokens, others, shares = map(np.array, zip(*rows, strict=True))
            is_word = word_of[tokens] >= 0
            words, others, shares = word_of[tokens[is_word]], others[is_word], shares[is_word]
            truth[words] *= 1 - np.bincount(words, shares)[words, None]
            truth[words, others] += shares


def _gold_tokens(example: Example, is_same: bool, start: int) -> NDArray[Any]:
    if is_same:
        return np.arange(start, start + len(example.predicted))
    x2y, y2x = example.alignment.x2y, example.alignment.y2x
    tokens = np.full(len(example.predicted), -1)
    single = np.flatnonzero(x2y.lengths == 1)
    gold = x2y.data.ravel()[np.cumsum(x2y.lengths)[single] - 1]
    tokens[single] = np.where(y2x.lengths[gold] == 1, gold + start, -1)
    return tokens
