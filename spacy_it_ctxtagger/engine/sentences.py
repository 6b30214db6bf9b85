"""Turn the model's sentence starts into boundaries that fit the text's spacing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.strings import hash_string

from ..compiled.arrays import Flags, Hashes, Ints
from ..compiled.jit import jit
from ..italian.kinds import MARK
from .columns import CONTINUES
from .forms import WordBatch

_STOPS = np.array(list(map(hash_string, ".!?")), np.uint64)
_CLOSERS = np.array(list(map(hash_string, '»”")')), np.uint64)


def place_starts(batch: WordBatch, choices: Ints, start_column: int, starts: Hashes) -> None:
    """Fill in each token's `SENT_START`. Values that are already set stay."""
    tokens, positions, numbers, kinds, passages, forms = batch
    _place(
        choices, start_column, positions, numbers, kinds, passages, forms["is_title"],
        np.array(tokens.bounds), tokens[ORTH], tokens[SPACY], tokens[SENT_START], starts,
    )  # fmt: skip


@jit
def _place(
    choices: Ints,
    start_column: int,
    positions: Ints,
    numbers: Ints,
    kinds: Ints,
    passages: Ints,
    is_title: Flags,
    bounds: NDArray[Any],
    orths: Hashes,
    spaces: Hashes,
    existing: Hashes,
    starts: Hashes,
) -> None:
    starts[:] = CONTINUES
    # The first word of the marks that have come since the last space, or -1.
    opening = -1
    is_pending = False
    doc = 0
    for word, position in enumerate(positions):
        while bounds[doc + 1] <= position:
            doc += 1
        opens_passage = word == 0 or passages[word] != passages[word - 1]
        follows_space = (
            opens_passage or positions[word - 1] < position - 1 or spaces[position - 1] > 0
        )
        opening = word if follows_space else opening
        is_pending = is_pending or choices[word] == start_column or opens_passage
        # The model cannot see spacing, so it cannot tell that this quote closes: `!" Poi`.
        if follows_space and not opens_passage and word > 1 and is_title[numbers[word]]:
            stop, closer = positions[word - 2], positions[word - 1]
            if stop + 1 == closer and passages[word - 2] == passages[word] and not spaces[stop]:
                is_pending |= orths[stop] in _STOPS and orths[closer] in _CLOSERS
        # A mark that touches the text before it closes that sentence.
        if is_pending and (opening >= 0 or kinds[word] != MARK):
            first = opening if opening >= 0 else word
            is_new = first > 0 and positions[first - 1] >= bounds[doc]
            if is_new and (opening >= 0 or kinds[word - 1] == MARK):
                starts[positions[first]] = 1
            is_pending = False
        if kinds[word] != MARK:
            opening = -1
    for doc in range(len(bounds) - 1):
        if bounds[doc] < bounds[doc + 1]:
            starts[bounds[doc]] = 1
    for position in range(len(starts)):
        if existing[position]:
            starts[position] = existing[position]
