"""Values for the tokens of a batch of documents, written in bulk."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.attrs import MORPH
from spacy.tokens import Doc, MorphAnalysis
from spacy.vocab import Vocab

from ..compiled.arrays import Hashes, Ints, appended
from .columns import TokenColumns


class Morphs(dict[str, int]):
    """Numbers feature strings, from 0 for none, and holds spaCy's object and key for each."""

    def __init__(self, vocab: Vocab) -> None:
        self._vocab = vocab
        self.analyses, self.hashes = np.zeros(0, object), np.zeros(0, np.uint64)
        self.__missing__("")

    def __missing__(self, feats: str) -> int:
        number, analysis = len(self), MorphAnalysis(self._vocab, feats)
        # NumPy would take the analysis for a sequence of its features.
        self.analyses = appended(self.analyses, number, np.fromiter([analysis], object))
        self.hashes = appended(self.hashes, number, [analysis.key])
        return self.setdefault(feats, number)


class Annotations(NamedTuple):
    """New values for the tokens of a batch of documents."""

    bounds: list[int]
    attrs: list[int]
    # A row for each of `attrs`, and a column for each token.
    values: Hashes
    # If features are written: a table of them, and each token's number in it.
    morphs: tuple[Morphs, Ints] | None = None

    def write_docs(self, docs: Iterable[Doc]) -> None:
        bounds, attrs, values, morphs = self
        by_token = values.T
        analyses = iter(morphs[0].analyses.take(morphs[1]).tolist()) if morphs else None
        for doc, (start, end) in zip(docs, pairwise(bounds), strict=False):
            if attrs:
                doc.from_array(attrs, by_token[start:end])
            if analyses:
                # Twice as fast as `from_array`, which parses each token's features.
                for token, analysis in zip(doc, analyses, strict=False):
                    token.morph = analysis

    def write_tokens(self, tokens: TokenColumns) -> None:
        tokens.update(zip(self.attrs, self.values, strict=True))
        if self.morphs:
            tokens[MORPH] = self.morphs[0].hashes.take(self.morphs[1])
