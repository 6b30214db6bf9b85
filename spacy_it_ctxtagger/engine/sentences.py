"""Place sentence boundaries: by layout and abbreviations first, then as the model says."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import SENT_START, SPACY

from ..compiled.arrays import Hashes, Ints
from ..compiled.jit import jit
from ..italian import cues as cue
from ..italian.kinds import MARK
from .columns import CONTINUES
from .forms import WordBatch
from .layout import (
    ENDS_NUMBERING,
    GOES_ON,
    STARTS,
    UNDECIDED,
    follow_layout,
    join_markers,
    opens_sentence,
)

_ITEM = cue.NUMBERING | cue.AFTER_SPACE
_NEW_LINE = cue.AFTER_SPACE | cue.STARTS_LINE
_NEW_PASSAGE = _NEW_LINE | cue.STARTS_PASSAGE


def place_starts(batch: WordBatch, choices: Ints, start_column: int, starts: Hashes) -> None:
    """Fill in each token's `SENT_START`. Values that are already set stay."""
    tokens, positions, numbers, kinds, passages, lines, forms = batch
    cues, verdicts = np.empty(len(numbers) + 1, np.int32), np.zeros(len(numbers), np.int32)
    _read_cues(
        positions, numbers, passages, lines, forms["cues"], tokens[SPACY], cues, verdicts
    )
    _follow_stops(cues, verdicts)
    if len(lines) and lines[-1] > passages[-1]:
        follow_layout(cues, forms["lengths"].take(numbers), lines[-1] + 1, verdicts)
    join_markers(cues, verdicts)
    starts.fill(CONTINUES)
    bounds = np.array(tokens.bounds)
    _place(
        choices,
        start_column,
        cues,
        verdicts,
        positions,
        kinds,
        bounds,
        tokens[SENT_START],
        starts,
    )


@jit
def _read_cues(
    positions: Ints,
    numbers: Ints,
    passages: Ints,
    lines: Ints,
    of_forms: Ints,
    spaces: Hashes,
    cues: Ints,
    verdicts: Ints,
) -> None:
    """Add each word's place to its form's cues, and start a sentence with each passage."""
    for word in range(len(positions)):
        found, position = of_forms[numbers[word]], positions[word]
        if word == 0 or passages[word] != passages[word - 1]:
            found |= _NEW_PASSAGE
            verdicts[word] = STARTS
        elif lines[word] != lines[word - 1]:
            found |= _NEW_LINE
        elif positions[word - 1] < position - 1 or spaces[position - 1]:
            found |= cue.AFTER_SPACE
        cues[word] = found
    cues[-1] = _NEW_PASSAGE


@jit
def _follow_stops(cues: Ints, verdicts: Ints) -> None:
    """Give verdicts on the words after abbreviations, closed quotes and list items."""
    for word in range(len(verdicts)):
        found, after = cues[word], word + 1
        if found & cue.PAUSE and cues[after] & _ITEM == _ITEM:
            # As in ISDT, each item of a list that runs on is a sentence: `; b) le spese`.
            if cues[after + 1] & (cue.CLOSING_BRACKET | cue.AFTER_SPACE) == cue.CLOSING_BRACKET:
                verdicts[after] = STARTS
        if not found & (cue.ABBREVIATION | cue.STOP):
            continue
        if found & (cue.STOP | cue.LACKS_STOP):
            mark = cue.CLOSER if found & cue.STOP else cue.FULL_STOP
            if cues[after] & (mark | cue.AFTER_SPACE) != mark:
                continue
            after += 1
        if cues[after] & cue.STARTS_PASSAGE:
            continue
        if found & cue.ABBREVIATION:
            verdicts[after] = _judge_abbreviation(found, cues[after], cues[after + 1])
        elif (
            cues[after] & cue.AFTER_SPACE
            and cues[after] & (cue.CAPITAL | cue.ALL_CAPITALS) == cue.CAPITAL
        ):
            # The model cannot see spacing, so it cannot tell that this quote closes: `!" Poi`.
            verdicts[after] = STARTS


@jit
def _judge_abbreviation(abbreviation: int, found: int, following: int) -> int:
    """Give the verdict on the word after an abbreviation, from the cues of three words."""
    # In `12 km. b) Il`, a list goes on.
    is_item = (
        found & cue.NUMBERING and following & ENDS_NUMBERING and not following & cue.AFTER_SPACE
    )
    if abbreviation & cue.TRAILS and is_item:
        return UNDECIDED
    if abbreviation & cue.LEADS or found & (cue.LOWER | cue.CASELESS | cue.COMMA):
        return GOES_ON
    if not found & cue.CAPITAL:
        return UNDECIDED
    if found & cue.INITIALS and not found & cue.AFTER_SPACE:
        return GOES_ON
    if abbreviation & cue.TRAILS:
        is_sure = found & cue.OPENER or not found & (cue.ALL_CAPITALS | cue.ABBREVIATION)
        return STARTS if is_sure else UNDECIDED
    # The capital is a number in `sez. I`, and a name in `G. Gentile`.
    if found & (cue.NUMBERING | cue.GREETING) or not found & cue.OPENER:
        return UNDECIDED if abbreviation & cue.INITIALS else GOES_ON
    return STARTS if opens_sentence(found, following) else UNDECIDED


@jit
def _place(
    choices: Ints,
    start_column: int,
    cues: Ints,
    verdicts: Ints,
    positions: Ints,
    kinds: Ints,
    bounds: NDArray[Any],
    existing: Hashes,
    starts: Hashes,
) -> None:
    """Put each boundary on the side of the marks that the spacing shows."""
    # The first word of the marks that have come since the last space, or -1.
    opening = -1
    is_pending = follows_marks_only = False
    doc = 0
    for word in range(len(positions)):
        while bounds[doc + 1] <= positions[word]:
            doc += 1
        opening = word if cues[word] & cue.AFTER_SPACE else opening
        # The marks that open a line, such as the `>` of a reply, are no sentence by themselves.
        is_line_start = cues[word] & cue.STARTS_LINE > 0
        follows_marks = not is_line_start and follows_marks_only
        follows_marks_only = kinds[word] == MARK and (is_line_start or follows_marks_only)
        is_pending |= verdicts[word] == STARTS or (
            choices[word] == start_column and not follows_marks
        )
        first = opening if opening >= 0 else word
        is_pending &= verdicts[first] != GOES_ON
        # A smiley comments on what comes before it on its line.
        if cues[word] & (cue.SMILEY | cue.STARTS_LINE) == cue.SMILEY:
            opening = -1
            continue
        # A mark that touches the text before it closes that sentence.
        if is_pending and (opening >= 0 or kinds[word] != MARK):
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
