"""The annotated words that a tagger has been trained on."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..compiled.arrays import Hashes, Ints
from ..compiled.memo import Memo
from ..engine.columns import WORD_ATTRS, feats_of, read_attrs
from ..engine.labels import gold_label
from ..italian.words import Word

_ATTRS = (*WORD_ATTRS, LOWER)
# Odd numbers that fold a token's attributes into one key.
_FACTORS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(len(_ATTRS), dtype=np.uint64)


class WordTally:
    """Counts tokens by their hashes, and looks up the strings only of new ones."""

    def __init__(self) -> None:
        self._memo = _new_memo()

    def add(self, docs: Sequence[Doc]) -> tuple[list[Word], Hashes]:
        """Count gold documents. Give the new labelled words, and all new tokens' LOWER."""
        strings, values = docs[0].vocab.strings, read_attrs(docs, _ATTRS)
        memo, known = self._memo, self._memo.count

        def describe(firsts: Ints) -> dict[str, Any]:
            words = (_word(strings, *row) for row in values[firsts, :-1].tolist())
            return {"words": np.fromiter(words, object), "counts": np.zeros(len(firsts))}

        # An interrupt leaves a memo of no use, and then counting starts afresh.
        self._memo = _new_memo()
        numbers = memo.number(values @ _FACTORS, describe)
        self._memo = memo
        np.add.at(memo["counts"], numbers, 1)
        return list(filter(None, memo["words"][known : memo.count])), values[
            numbers >= known, -1
        ]

    def counts(self) -> Counter[Word]:
        """Give how often each labelled word was met."""
        counts: Counter[Word] = Counter()
        words = self._memo["words"][: self._memo.count]
        for word, count in zip(words, self._memo["counts"].tolist(), strict=False):
            if word:
                counts[word] += count
        return counts


def _new_memo() -> Memo:
    # A token with no label has None for its word.
    return Memo(words=object, counts=np.int64)


def _word(
    strings: StringStore, orth: int, lemma: int, pos: int, tag: int, morph: int
) -> Word | None:
    label = gold_label(strings, pos, tag)
    if not any(label):
        return None
    return Word(strings[orth], strings[lemma], *label, feats_of(strings[morph]))
