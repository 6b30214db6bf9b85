"""The tokens of several documents, as one array for each attribute."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import LEMMA, MORPH, ORTH, POS, TAG
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..compiled.arrays import Hashes
from ..italian.words import Word

# The attributes that make a `Word`, in its order.
WORD_ATTRS = (ORTH, LEMMA, POS, TAG, MORPH)
# spaCy's -1 for SENT_START, as it stands in an array.
CONTINUES = np.uint64(2**64 - 1)


def feats_of(morph: str) -> str:
    """Give the features that a MORPH string stands for. spaCy writes none as `_`."""
    return morph.removeprefix("_")


def read_attrs(docs: Sequence[Doc], attrs: Sequence[int]) -> Hashes:
    """Read attributes of all tokens: a column each, or a vector for one attribute."""
    if len(docs) == 1:
        return docs[0].to_array(attrs)
    return np.concatenate([doc.to_array(attrs) for doc in docs])


class TokenColumns(dict[int, Hashes]):
    """Maps spaCy's attribute IDs to their values, which are strings of `vocab`.

    Tokens need not come from `Doc`s, which are slow to make, read and write. Then
    `docs` is empty, and an attribute that nothing has set is all zeros.
    """

    __slots__ = ("bounds", "docs", "vocab")

    def __init__(self, vocab: Vocab, bounds: list[int], docs: Sequence[Doc] = ()) -> None:
        self.vocab, self.docs = vocab, docs
        # Where each document's tokens start, then where the last one's end.
        self.bounds = bounds

    @classmethod
    def of_docs(cls, docs: Sequence[Doc], attrs: Sequence[int] = (ORTH,)) -> "TokenColumns":
        """Read `attrs` in one pass over the documents, and any other when it is asked for."""
        tokens = cls(docs[0].vocab, [0, *accumulate(map(len, docs))], docs)
        values = read_attrs(docs, attrs)
        if len(attrs) == 1:
            tokens[attrs[0]] = values
        else:
            columns = values.T.copy()
            for row, attr in enumerate(attrs):
                tokens[attr] = columns[row]
        return tokens

    def __missing__(self, attr: int) -> Hashes:
        if self.docs:
            return self.setdefault(attr, read_attrs(self.docs, [attr]))
        return self.setdefault(attr, np.zeros(self.bounds[-1], np.uint64))

    def texts(self, hashes: Hashes) -> list[str]:
        """Give the strings that some values stand for."""
        strings = self.vocab.strings
        return [strings[value] for value in hashes.tolist()]

    def words(self, places: Any = slice(None)) -> list[Word]:
        """Give the annotation of the tokens at some places, fused ones whole."""
        *columns, morphs = (self.texts(self[attr][places]) for attr in WORD_ATTRS)
        return list(map(Word, *columns, map(feats_of, morphs)))

    def split(self, rows: NDArray[Any]) -> list[NDArray[Any]]:
        """Cut an array with a row for each token into one for each document."""
        return [rows[start:end] for start, end in pairwise(self.bounds)]
