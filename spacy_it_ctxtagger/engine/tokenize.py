"""Tokenise many texts at once into arrays, with no `Doc`s and no lexemes."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.vocab import Vocab

from ..compiled.arrays import Hashes, Ints, appended, code_points
from ..compiled.hashing import hash_codes
from ..compiled.jit import jit
from ..compiled.memo import Memo
from ..italian.apostrophes import closing_quotes
from .columns import TokenColumns

# What tokenising decides.
TOKEN_ATTRS = (ORTH, SPACY, IDX, LENGTH)
# The cache starts afresh when its chunks have this many tokens.
CACHED_TOKENS = 1_000_000
# By code point. The last white space is U+3000, so the last item stands for all the rest.
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_PLAIN_SPACE = ord(" ")


class Splitter:
    """Gives the tokens that `ItalianTokenizer` gives, when it has no special cases.

    A chunk is a run of white space or of other characters. Each distinct one is split once.
    """

    def __init__(self, vocab: Vocab, pattern: re.Pattern[str]) -> None:
        self._vocab, self._pattern = vocab, pattern
        self._forget()

    def __call__(self, texts: Sequence[str]) -> TokenColumns:
        """Give the attributes in `TOKEN_ATTRS`."""
        if self._used > CACHED_TOKENS:
            self._forget()
        joined = "".join(texts)
        text_ends = np.array(list(accumulate(map(len, texts))), np.int64)
        hashes, spans = np.empty(len(joined), np.uint64), np.empty((len(joined), 3), np.int32)
        count = _find_chunks(code_points(joined), text_ends, _IS_SPACE, hashes, spans)
        numbers = self._chunks.number(
            hashes[:count],
            lambda new: self._split([joined[a:b] for a, b, _ in spans[new].tolist()]),
        )
        columns, bounds = _expand(numbers, spans, text_ends, self._chunks["rows"], self._tokens)
        tokens = TokenColumns(self._vocab, bounds.tolist())
        tokens.update(zip(TOKEN_ATTRS, columns, strict=True))
        quotes = {doc: found for doc, found in enumerate(map(closing_quotes, texts)) if found}
        return split_off(tokens, quotes) if quotes else tokens

    def _forget(self) -> None:
        # Rows of (form, length), and where each chunk's rows start and end.
        self._tokens, self._used = np.zeros((0, 2), np.uint64), 0
        self._chunks = Memo(rows=(np.int64, 2))

    def _split(self, chunks: list[str]) -> dict[str, Any]:
        split = list(map(self._pattern.findall, chunks))
        forms = list(chain.from_iterable(split))
        rows = [list(map(self._vocab.strings.add, forms)), list(map(len, forms))]
        self._tokens = appended(self._tokens, self._used, np.array(rows, np.uint64).T)
        ends = np.cumsum([self._used, *map(len, split)])
        self._used += len(forms)
        return {"rows": np.column_stack([ends[:-1], ends[1:]])}


def split_off(tokens: TokenColumns, quotes: dict[int, list[int]]) -> TokenColumns:
    """Make tokens of the quotes that end words. `quotes` has their offsets, by document."""
    strings, orths, offsets = tokens.vocab.strings, tokens[ORTH], tokens[IDX]
    places, words = [], []
    for doc, found in quotes.items():
        start, end = tokens.bounds[doc : doc + 2]
        holders = (
            start - 1 + offsets[start:end].searchsorted(np.array(found, np.uint64), "right")
        )
        for place, quote in zip(holders.tolist(), found, strict=True):
            form, offset = strings[int(orths[place])], int(offsets[place])
            if len(form) > 1 and offset + len(form) - 1 == quote:
                places.append(place)
                words.append((strings.add(form[:-1]), 0, offset, len(form) - 1))
                orths[place], offsets[place] = strings.add(form[-1]), quote
                tokens[LENGTH][place] = 1
    bounds = tokens.bounds + np.searchsorted(places, tokens.bounds)
    split = TokenColumns(tokens.vocab, bounds.tolist())
    columns = np.array(words, np.uint64).reshape(-1, len(TOKEN_ATTRS)).T
    for attr, column in zip(TOKEN_ATTRS, columns, strict=True):
        split[attr] = np.insert(tokens[attr], places, column)
    return split


@jit
def _find_chunks(
    codes: Any, text_ends: NDArray[np.int64], is_space: Any, hashes: Hashes, spans: Ints
) -> int:
    """Note each chunk's hash, start and end, and whether a plain space follows it."""
    count = start = 0
    for text_end in text_ends:
        while start < text_end:
            is_white = is_space[min(codes[start], len(is_space) - 1)]
            end = start + 1
            while end < text_end and is_space[min(codes[end], len(is_space) - 1)] == is_white:
                end += 1
            has_space = end < text_end and codes[end] == _PLAIN_SPACE
            hashes[count] = hash_codes(codes, start, end)
            spans[count, 0], spans[count, 1], spans[count, 2] = start, end, has_space
            count, start = count + 1, end + has_space
    return count


@jit
def _expand(
    numbers: Ints, spans: Ints, text_ends: NDArray[np.int64], rows: Any, known: Hashes
) -> tuple[Hashes, NDArray[np.int64]]:
    """Give the columns of `TOKEN_ATTRS`, and the bounds of each text's tokens."""
    total = 0
    for number in numbers:
        total += rows[number, 1] - rows[number, 0]
    columns = np.zeros((4, total), np.uint64)
    bounds = np.zeros(len(text_ends) + 1, np.int64)
    chunk = token = text_start = 0
    for text, text_end in enumerate(text_ends):
        while chunk < len(numbers) and spans[chunk, 0] < text_end:
            offset = np.uint64(spans[chunk, 0] - text_start)
            for row in range(rows[numbers[chunk], 0], rows[numbers[chunk], 1]):
                columns[0, token], columns[2, token] = known[row, 0], offset
                columns[3, token] = known[row, 1]
                offset += known[row, 1]
                token += 1
            columns[1, token - 1] = spans[chunk, 2]
            chunk += 1
        bounds[text + 1], text_start = token, text_end
    return columns, bounds
