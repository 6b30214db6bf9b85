"""Values for the tokens of a batch of documents, written in bulk."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..models.arrays import Hashes


class Annotations(NamedTuple):
    """New values for the tokens of a batch of documents."""

    bounds: list[int]
    attrs: list[int]
    # A row for each token, and a column for each of `attrs`.
    values: Hashes
    morphs: list[Any] | None

    def write(self, docs: Iterable[Doc]) -> None:
        bounds, attrs, values, morphs = self
        for doc, start, end in zip(docs, bounds, bounds[1:], strict=False):
            if attrs:
                doc.from_array(attrs, values[start:end])
            if morphs is not None:
                # Twice as fast as `from_array`, which parses each token's features.
                for token, morph in zip(doc, morphs[start:end], strict=True):
                    token.morph = morph
