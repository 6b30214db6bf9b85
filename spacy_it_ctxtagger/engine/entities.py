"""From tokens to entities: score each word's BIO labels, then find the best valid path."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH, SENT_START
from thinc.api import Model

from ..compiled.arrays import Floats, Hashes, Ints
from ..compiled.jit import jit
from .columns import TokenColumns
from .decoder import decoder_for
from .forms import Forms
from .labels import CandidateSets

# spaCy's codes for ENT_IOB; 0 is "unknown".
INSIDE, OUTSIDE, BEGIN = 1, 2, 3


def column_names(types: Sequence[str]) -> list[str]:
    """Name a model's output columns: O, then a B and an I for each type."""
    return ["O", *(f"{mark}-{name}" for name in types for mark in "BI")]


class EntityEngine:
    """Finds the entities of batches of tokens, remembering what it can for the next."""

    inputs: Sequence[int] = (ORTH, SENT_START, ENT_IOB, ENT_TYPE)

    def __init__(self, model: Model, types: Sequence[str], *, fast: bool) -> None:
        self._types, self._width = types, len(column_names(types))
        sets = CandidateSets()
        sets.number(range(self._width))
        self.decoder = decoder_for(model, sets, fast)
        self.forms = Forms(self.decoder.features)

    def is_stale(self) -> bool:
        return self.forms.is_full() or self.decoder.is_stale()

    def annotate(self, tokens: TokenColumns) -> dict[int, Hashes]:
        words = self.forms.read(tokens)
        logits = self.decoder.logits(words, np.zeros(len(words.kinds), np.int32), self._width)
        codes, types = tokens[ENT_IOB].copy(), tokens[ENT_TYPE].copy()
        path = _best_path(logits, words.positions, words.passages, tokens[SENT_START], codes)
        names = np.array(list(map(tokens.vocab.strings.add, self._types)), np.uint64)
        _write(path, words.positions, names, codes, types)
        return {ENT_IOB: codes, ENT_TYPE: types}


@jit
def _best_path(
    logits: Floats, positions: Ints, passages: Ints, starts: Hashes, codes: Hashes
) -> Ints:
    """Find the best columns in which each I follows its own B or I (Viterbi).

    Words in an existing entity, or blocked from being in one, get column 0. No entity
    crosses the start of a passage or a sentence.
    """
    count, width = logits.shape
    before: NDArray[Any] = np.empty((count, width), np.int32)
    totals, new_totals = np.zeros(width), np.zeros(width)
    for word in range(count):
        leader = int(np.argmax(totals))
        may_continue = word > 0 and passages[word] == passages[word - 1]
        if may_continue:
            for gap in range(positions[word - 1] + 1, positions[word]):
                may_continue = may_continue and not _is_taken(codes[gap]) and starts[gap] != 1
            may_continue = may_continue and starts[positions[word]] != 1
        else:
            # Starting from zero keeps a passage's rounding free of its neighbours'.
            totals[:] = 0
        is_taken = _is_taken(codes[positions[word]])
        for column in range(width):
            source, is_open = leader, column == 0 or not is_taken
            if column > 0 and column % 2 == 0:
                source = column if totals[column] > totals[column - 1] else column - 1
                is_open = is_open and may_continue
            before[word, column] = source
            new_totals[column] = totals[source] + logits[word, column] if is_open else -np.inf
        totals, new_totals = new_totals, totals
    path = np.empty(count, np.int32)
    column = int(np.argmax(totals))
    for word in range(count - 1, -1, -1):
        path[word] = column
        column = before[word, column]
    return path


@jit
def _is_taken(code: int) -> bool:
    return code in (BEGIN, INSIDE)


@jit
def _write(path: Ints, positions: Ints, names: Hashes, codes: Hashes, types: Hashes) -> None:
    for position in range(len(codes)):
        if not codes[position]:
            codes[position] = OUTSIDE
    for word, column in enumerate(path):
        if column:
            # An entity takes in the white space between its words.
            first = positions[word] if column % 2 else positions[word - 1] + 1
            codes[first : positions[word] + 1] = BEGIN if column % 2 else INSIDE
            types[first : positions[word] + 1] = names[(column - 1) // 2]
