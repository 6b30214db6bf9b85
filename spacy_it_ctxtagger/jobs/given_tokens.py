"""Make columns of the tokens that a file gives."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH
from spacy.vocab import Vocab

from ..compiled.arrays import Hashes, Ints, code_points
from ..compiled.hashing import hash_codes
from ..compiled.jit import jit
from ..compiled.memo import Memo
from ..engine.columns import TokenColumns
from ..engine.tokenize import TOKEN_ATTRS
from ..formats.texts import GLUED, SPACED

_GLUED, _SPACED = ord(GLUED), ord(SPACED)


class GivenTokens:
    """Takes each text's `InputText.tokens`, and gives the attributes in `TOKEN_ATTRS`."""

    def __init__(self, vocab: Vocab) -> None:
        self._vocab, self._forms = vocab, Memo(orths=np.uint64)

    def __call__(self, texts: Sequence[str | None]) -> TokenColumns:
        ended = [text + GLUED if text else "" for text in texts]
        joined = "".join(ended)
        columns = np.empty((5, joined.count(GLUED) + joined.count(SPACED)), np.uint64)
        text_ends = np.array(list(accumulate(map(len, ended))), np.int64)
        bounds = _measure(code_points(joined), text_ends, columns)
        hashes, _, _, lengths, starts = columns

        def add(new: Ints) -> dict[str, Hashes]:
            spans = zip(starts[new].tolist(), lengths[new].tolist(), strict=True)
            forms = (joined[start : start + length] for start, length in spans)
            return {"orths": np.fromiter(map(self._vocab.strings.add, forms), np.uint64)}

        numbers = self._forms.number(hashes, add)
        tokens = TokenColumns(self._vocab, bounds.tolist())
        tokens.update(zip(TOKEN_ATTRS, columns, strict=False))
        tokens[ORTH] = self._forms["orths"].take(numbers)
        return tokens


@jit
def _measure(codes: Any, text_ends: NDArray[np.int64], columns: Hashes) -> NDArray[np.int64]:
    """Note each token's hash, space, offset, length and start, and give the texts' bounds."""
    bounds = np.zeros(len(text_ends) + 1, np.int64)
    token = start = 0
    for text in range(len(text_ends)):
        offset = 0
        for end in range(start, text_ends[text]):
            if codes[end] == _GLUED or codes[end] == _SPACED:
                has_space = codes[end] == _SPACED
                columns[0, token], columns[1, token] = hash_codes(codes, start, end), has_space
                columns[2, token], columns[3, token] = offset, end - start
                columns[4, token] = start
                token, offset, start = token + 1, offset + end - start + has_space, end + 1
        bounds[text + 1] = token
    return bounds
