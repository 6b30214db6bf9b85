"""Gold annotation, lined up with the words that a model scores, and the loss."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.training import Example

from ..compiled.arrays import Floats, Hashes
from ..engine.columns import read_attrs
from ..engine.decoder import softmax
from ..engine.forms import WordBatch, read_batch

LABEL_SMOOTHING = 0.02
# `doc.user_data` key for a teacher's doubts: rows of (token, UPOS, tag, probability).
# An entity label stands in the place of the tag.
ALTERNATIVES = "ctxtagger_alternatives"


class Gold:
    """Gold attributes for each word of the examples' predicted documents.

    A word that is not exactly one gold token has zeros, which mean "unknown".
    """

    def __init__(self, examples: Sequence[Example], attrs: list[int]) -> None:
        self.batch: WordBatch = read_batch([example.predicted for example in examples])
        self._references = references = [example.reference for example in examples]
        values = read_attrs(references, [ORTH, *attrs])
        # Where each reference's tokens start, among those of all references.
        self._starts = np.cumsum([0, *map(len, references)])
        orths = self.batch.tokens.split(self.batch.tokens[ORTH])
        tokens = [
            _gold_tokens(example, np.array_equal(own, values[start:end, 0]), start)
            for example, own, start, end in zip(
                examples, orths, self._starts, self._starts[1:], strict=False
            )
        ]
        # For each word, its gold token or -1.
        self._tokens = np.concatenate(tokens)[self.batch.positions]
        blank = np.zeros((1, values.shape[1]), np.uint64)
        self.columns: Hashes = np.concatenate([values, blank])[self._tokens, 1:].T

    def add_alternatives(self, labels: Sequence[tuple[str, str]], truth: Floats) -> None:
        """Move some of each word's probability to the other labels that a teacher weighed."""
        word_of = np.full(self._starts[-1] + 1, -1)
        word_of[self._tokens] = np.arange(len(self._tokens))
        columns = {label: column for column, label in enumerate(labels)}
        doubts = np.zeros_like(truth)
        for doc, start in zip(self._references, self._starts, strict=False):
            for token, upos, tag, probability in doc.user_data.get(ALTERNATIVES, ()):
                if word_of[start + token] >= 0 and (upos, tag) in columns:
                    doubts[word_of[start + token], columns[upos, tag]] = probability
        truth *= 1 - doubts.sum(axis=1, keepdims=True)
        truth += doubts


def _gold_tokens(example: Example, is_same: bool, start: int) -> NDArray[Any]:
    if is_same:
        return np.arange(start, start + len(example.predicted))
    x2y, y2x = example.alignment.x2y, example.alignment.y2x
    tokens = np.full(len(example.predicted), -1)
    single = np.flatnonzero(x2y.lengths == 1)
    gold = x2y.data.ravel()[np.cumsum(x2y.lengths)[single] - 1]
    tokens[single] = np.where(y2x.lengths[gold] == 1, gold + start, -1)
    return tokens


class Loss:
    """Sums cross-entropy over decisions, for each of the model's looks."""

    def __init__(self, looks: list[Floats]) -> None:
        self._looks = looks
        self.total = 0.0
        self.gradients = [np.zeros_like(scores) for scores in looks]

    def add(self, words: Any, columns: Any, truth: Any, *, any_of: bool = False) -> None:
        """Add a decision among `columns` for each of `words`.

        `truth` has a distribution for each word. With `any_of`, it instead marks the
        columns that could be right, as when the gold has a POS but no tag.
        """
        if not len(words) or len(columns) < 2:
            return
        cells = np.ix_(words, columns)
        for scores, gradient in zip(self._looks, self.gradients, strict=True):
            guesses = softmax(scores[cells]) + 1e-12
            target = truth * guesses if any_of else truth
            target = target / target.sum(axis=1, keepdims=True)
            self.total -= float((target * np.log(guesses)).sum()) / len(self._looks)
            smoothed = target * (1 - LABEL_SMOOTHING) + LABEL_SMOOTHING / len(columns)
            gradient[cells] = (guesses - smoothed) / len(scores)
