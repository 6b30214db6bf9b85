"""Tell the line breaks that end sentences from those that only wrap the text.

Words are read as their cues, and one more cue follows the last word. No verdict depends
on another passage.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.arrays import Ints
from ..compiled.jit import jit
from ..italian import cues as cue

# A verdict on a word: it starts a sentence, it does not, or the model decides.
STARTS, GOES_ON, UNDECIDED = 1, -1, 0

# Hard-wrapped lines have a width in this range, and fill this much of it.
_NARROWEST, _WIDEST, _FILL = 36.0, 130, 0.8
# A line that is plainly in the middle of prose may be shorter.
_SLACK = 0.75
# The width is that of the longest line within this many.
_NEARBY = 2
# A label has at most this many words of letters, and this many tokens.
_LABEL_WORDS, _LABEL_TOKENS = 3, 12

ENDS_NUMBERING = cue.FULL_STOP | cue.CLOSING_BRACKET
_WORD = cue.LOWER | cue.CAPITAL | cue.CASELESS
_ENDING = cue.STOP | cue.SMILEY

_LINE = np.dtype(
    [
        # Its first word.
        ("first", np.int64),
        # The first line of its passage.
        ("passage", np.int64),
        # In characters: the line, and its first run without spaces.
        ("width", np.int64),
        ("head_width", np.int64),
        # The cues of its first word that is no mark, of its last that is no closer, and of all.
        ("head", np.int64),
        ("tail", np.int64),
        ("contents", np.int64),
        # The sentence at its end began with a capital, which is not so in chat.
        ("is_cased", np.bool_),
        # It could be a heading, a greeting or a line of a signature.
        ("stands_alone", np.bool_),
        ("is_full", np.bool_),
        # Nearly all of its passage's lines end where the next word would not fit.
        ("is_in_block", np.bool_),
        ("starts_item", np.bool_),
    ],
    align=True,
)


def follow_layout(cues: Ints, lengths: Ints, line_count: int, verdicts: Ints) -> None:
    """Give verdicts on the words that follow line breaks."""
    lines = np.zeros(line_count, _LINE)
    _describe_lines(cues, lengths, lines)
    _find_full_lines(lines)
    _find_items(cues, lines)
    _judge_breaks(cues, lines, verdicts)


@jit
def join_markers(cues: Ints, verdicts: Ints) -> None:
    """Keep a line's bullet, number or label in the sentence that it introduces."""
    for first in range(len(cues) - 1):
        if cues[first] & cue.STARTS_LINE and verdicts[first] == STARTS:
            end = _marker(cues, first)[1]
            if not cues[end] & cue.STARTS_LINE:
                # `- Costo: 300 euro`
                end = _marker(cues, end)[1]
            for word in range(first + 1, end + 1):
                if not cues[word] & cue.STARTS_LINE:
                    verdicts[word] = GOES_ON


@jit
def opens_sentence(found: int, following: int) -> bool:
    """Tell whether a word's capital can only start a sentence: not so in `La Spezia`."""
    is_name = (
        following & (cue.CAPITAL | cue.OPENER | cue.LEADS | cue.STARTS_PASSAGE) == cue.CAPITAL
    )
    return found & cue.OPENER != 0 and not (is_name and found & cue.DANGLING)


@jit
def _marker(cues: Ints, first: int) -> tuple[int, int]:
    """Give the kind of marker that starts a line, or 0, and the word after it."""
    opening, end = cues[first], first + 1
    while end < first + _LABEL_TOKENS and not cues[end] & cue.STARTS_LINE:
        end += 1
    if end == first + 1:
        return 0, first
    if opening & (cue.BULLET | cue.DASH):
        return opening & (cue.BULLET | cue.DASH) | cues[first + 1] & cue.CAPITAL, first + 1
    # `1.`, `a)`, `(ii)`, `B.`, `Art. 5.`
    word = first + 1 if opening & (cue.OPENING_BRACKET | cue.DIVISION) else first
    if word + 1 < end and cues[word] & cue.FULL_STOP:
        word += 1
    if cues[word] & cue.NUMBERING:
        kind = cue.NUMBERING | cues[word] & _WORD | opening & cue.DIVISION
        if cues[word] & (cue.INITIALS | cue.LACKS_STOP) == cue.INITIALS:
            return kind, word + 1
        if word + 1 < end and cues[word + 1] & ENDS_NUMBERING:
            return kind, word + 2
    # `Oggetto:`, `[10:15] Anna Neri:`
    words, most = 0, 1 if opening & cue.LOWER else _LABEL_WORDS
    for word in range(first, end):
        if cues[word] & cue.COLON and words:
            return cue.COLON | opening & _WORD, word + 1
        words += cues[word] & (cue.LOWER | cue.CAPITAL) != 0
        if words > most or cues[word] & cue.STOP:
            break
    return 0, first


@jit
def _describe_lines(cues: Ints, lengths: Ints, lines: NDArray[Any]) -> None:
    word = passage = 0
    is_cased = follows_ending = False
    for number in range(len(lines)):
        line = lines[number]
        if cues[word] & cue.STARTS_PASSAGE:
            passage, is_cased, follows_ending = number, False, True
        line.first, line.passage = word, passage
        while word == line.first or not cues[word] & cue.STARTS_LINE:
            found = cues[word]
            if found & cue.AFTER_SPACE and word > line.first:
                line.head_width = line.head_width or line.width
                line.width += 1
            line.width += lengths[word]
            word += 1
            is_touching_stop = found & (cue.FULL_STOP | cue.AFTER_SPACE) == cue.FULL_STOP
            if is_touching_stop and line.tail & cue.LACKS_STOP:
                # The stop of an abbreviation counts as part of it.
                line.tail &= ~cue.LACKS_STOP
                continue
            line.contents |= found
            if not found & cue.CLOSER:
                line.tail = found
            if found & _WORD:
                if follows_ending or (found & cue.CAPITAL and not line.head):
                    is_cased = not found & cue.LOWER
                line.head, follows_ending = line.head or found, False
            elif found & _ENDING:
                follows_ending = True
            elif found & (cue.CLOSER | cue.DASH) and is_cased:
                # In `«Vieni?» chiese`, the sentence goes on.
                follows_ending = False
        line.head_width = line.head_width or line.width
        line.is_cased = is_cased
        line.stands_alone = not (line.head & cue.LOWER or line.contents & cue.STOP)


@jit
def _find_full_lines(lines: NDArray[Any]) -> None:
    forced = 0
    for number in range(len(lines)):
        line = lines[number]
        if number + 1 == len(lines) or lines[number + 1].passage != line.passage:
            is_block = forced >= 2 and forced >= _FILL * (number - line.passage)
            for other in range(line.passage, number):
                lines[other].is_in_block = is_block
            forced = 0
            continue
        longest = 0
        for other in range(number - _NEARBY, number + _NEARBY + 1):
            if 0 <= other < len(lines) and lines[other].passage == line.passage:
                longest = max(longest, lines[other].width)
        reach = line.width + 1 + lines[number + 1].head_width
        slack = _SLACK if line.is_cased and not line.stands_alone else 1.0
        line.is_full = (
            reach >= slack * max(_FILL * longest, _NARROWEST) and line.width <= _WIDEST
        )
        forced += line.is_full and reach > longest


@jit
def _find_items(cues: Ints, lines: NDArray[Any]) -> None:
    """Find the markers that are real: wrapping can also bring a dash or `5.` to the margin."""
    last_kind = 0
    for number in range(len(lines)):
        line, above = lines[number], lines[number - 1]
        kind, tail = _marker(cues, line.first)[0], above.tail
        if number == line.passage:
            last_kind = kind
            continue
        # A list's items often have no capital, and are wrapped all the same.
        above.is_cased |= last_kind != 0 and not last_kind & cue.COLON
        # `dal comma` goes on with `2.`, but `le spese, e` can end an item.
        is_open = tail & cue.LOWER and tail & (cue.DANGLING | cue.DIVISION)
        is_clause = line.first - above.first > 1 and cues[line.first - 2] & (
            cue.COMMA | cue.PAUSE
        )
        if not kind or (kind & cue.NUMBERING and is_open and not is_clause):
            continue
        if kind & cue.COLON:
            evidence = 0 if kind & cue.LOWER else tail & _ENDING
        elif above.is_full and not kind & cue.BULLET:
            # A dash before a lower-case word can resume the narration after speech.
            evidence = tail & (cue.PAUSE if kind == cue.DASH else cue.PAUSE | _ENDING)
        else:
            evidence = kind
        if evidence or kind == last_kind:
            line.starts_item, last_kind = True, kind


@jit
def _judge_breaks(cues: Ints, lines: NDArray[Any], verdicts: Ints) -> None:
    # The stops that lie ahead, before any line break that ends a sentence.
    stops = 0
    for number in range(len(lines) - 1, 0, -1):
        line, below = lines[number - 1], lines[number]
        if line.passage != below.passage:
            continue
        if number + 1 == len(lines) or lines[number + 1].passage != below.passage:
            stops = cue.STOP if below.tail & (cue.TRAILS | cue.LACKS_STOP) == cue.TRAILS else 0
        stops |= below.contents & (cue.STOP | cue.FULL_STOP) | below.tail & cue.PAUSE
        first, head, tail = below.first, below.head, line.tail
        if below.starts_item or tail & cue.SMILEY:
            verdict = STARTS
        elif _must_go_on(tail, head, below.contents):
            verdict = GOES_ON
        else:
            is_opener = opens_sentence(cues[first], cues[first + 1])
            is_quoted = cues[first - 1] & cue.CLOSER != 0
            can_go_on = _can_go_on(line, below, stops, is_opener, is_quoted)
            verdict = verdicts[first] if can_go_on else STARTS
        verdicts[first], stops = verdict, 0 if verdict == STARTS else stops | cue.STOP


@jit
def _must_go_on(tail: int, head: int, contents: int) -> bool:
    """Tell whether no sentence can end between two lines."""
    return (
        tail & cue.DANGLING
        or tail & (cue.LEADS | cue.LACKS_STOP) == cue.LEADS
        or (head & cue.LOWER and tail & (cue.COMMA | cue.DASH))
        or (head & cue.CASELESS and tail & cue.DIVISION and tail & cue.LOWER)
        # A rule under a heading, or a stray quote.
        or not contents & (_WORD | cue.SMILEY)
    ) != 0


@jit
def _can_go_on(line: Any, below: Any, stops: int, is_opener: bool, is_quoted: bool) -> bool:
    """Tell whether the break between two lines could be no more than a space."""
    head, tail = below.head, line.tail
    is_wrapped = line.is_full and (line.is_cased or line.is_in_block)
    if tail & cue.PAUSE:
        return is_wrapped
    if tail & cue.STOP:
        return not head & cue.CAPITAL and (
            is_wrapped or (is_quoted and line.is_cased and head & cue.LOWER != 0)
        )
    if head & cue.LOWER:
        if line.is_cased:
            return is_wrapped or (stops != 0 and not line.head & cue.GREETING)
        # Chat has full lines only by chance, and few full stops.
        return is_wrapped or (line.is_full and stops & (cue.FULL_STOP | cue.PAUSE) != 0)
    if not (line.is_full and stops):
        return False
    # A greeting or a heading can be as long as a full line.
    if tail & cue.COMMA:
        return not (line.stands_alone and line.head & (cue.GREETING | cue.LEADS))
    if tail & line.head & cue.ALL_CAPITALS and not line.contents & cue.LOWER:
        return not below.contents & cue.LOWER
    return not is_opener or (line.is_in_block and not line.stands_alone)
