"""Group `Doc`s into batches, read them as columns, and write columns into them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat

import numpy as np
from spacy.attrs import MORPH, NORM, ORTH
from spacy.tokens import Doc, MorphAnalysis

from ..compiled.arrays import Hashes
from ..compiled.key_table import KeyTable
from ..engine.columns import TokenColumns
from .norms import SPECIAL_NORMS

# Documents are read and written while they are still in the processor's cache.
TOKENS_PER_BATCH = 8192
# From this many tokens, features are faster to set one by one than by `from_array`.
_MANY_TOKENS = 100


def doc_batches(stream: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    """Group documents that share a vocabulary."""
    docs: list[Doc] = []
    tokens = 0
    for doc in stream:
        if docs and doc.vocab is not docs[0].vocab:
            yield docs
            docs, tokens = [], 0
        docs.append(doc)
        tokens += len(doc)
        if tokens >= TOKENS_PER_BATCH or len(docs) >= max_docs:
            yield docs
            docs, tokens = [], 0
    if docs:
        yield docs


def read_docs(docs: Sequence[Doc], attrs: Sequence[int]) -> TokenColumns:
    """Read documents for an engine, with a special case's NORM in the place of its form."""
    tokens = TokenColumns.of_docs(docs, attrs)
    for orth, norm in tokens.vocab.cfg.get(SPECIAL_NORMS, ()):
        tokens[ORTH][(tokens[ORTH] == orth) & (tokens[NORM] == norm)] = norm
    return tokens


def write_docs(docs: Sequence[Doc], columns: Mapping[int, Hashes]) -> None:
    """Set attributes from columns that have a value for each token of all the documents."""
    attrs = list(columns)
    if len(columns.get(MORPH, ())) >= _MANY_TOKENS:
        attrs.remove(MORPH)
        _write_morphs(docs, columns[MORPH])
    rows, end = np.array([columns[attr] for attr in attrs]).T, 0
    for doc in docs if attrs else ():
        start, end = end, end + len(doc)
        doc.from_array(attrs, rows[start:end])


def _write_morphs(docs: Sequence[Doc], morphs: Hashes) -> None:
    numbers, firsts = KeyTable().number(morphs)
    distinct = map(MorphAnalysis.from_id, repeat(docs[0].vocab), morphs.take(firsts).tolist())
    analyses = iter(np.fromiter(distinct, object).take(numbers).tolist())
    for doc in docs:
        for token, analysis in zip(doc, analyses, strict=False):
            token.morph = analysis
