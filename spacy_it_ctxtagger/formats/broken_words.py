"""Mend the words that a line's end or a soft hyphen breaks, and find them again in the text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, ORTH

from ..engine.columns import TokenColumns
from ..italian.lexicon import Entry
from ..italian.spelling import key_of, spelling_of
from ..pretrained import shipped_lexicon
from .texts import InputText

# A column of a batch that had broken words: each token's length once mended.
MENDED_LENGTH = -1
# Scanned books have `¬` for the hyphen that breaks a word.
HYPHENS = "-\u2010\xad¬"
_LINE_END = r"[ \t]*(?:\r\n?|\n)[ \t]*"
# A pattern that starts with one fixed character is searched for many times faster.
_PLAIN_BREAK = re.compile(r"-[ \t]*[\r\n]")
_BREAK = re.compile(
    rf"[{HYPHENS}](?<=[\w\u0300-\u036f].)(?:{_LINE_END}|(?<=\xad))(?=(\w[\w-]{{0,39}}))"
)
_LAST_PART = re.compile(r"[\w\u0300-\u036f-]{1,40}")
# `pre- e post-operatorio`
_CONJUNCTIONS = ("e", "ed", "o", "od")

# Where characters were taken out of a mended text, and how many.
Removals = list[tuple[int, int]]


def may_have_breaks(text: str) -> bool:
    return bool(_PLAIN_BREAK.search(text)) or any(mark in text for mark in HYPHENS[1:])


def mend(text: str) -> tuple[str, Removals]:
    """Join `appro-⏎vato` without its hyphen, and `Friuli-⏎Venezia` with it."""
    parts, removals, done, removed = [], [], 0, 0
    for match in _BREAK.finditer(text):
        start, end = match.span()
        if text[start] in HYPHENS[:2]:
            if match[1] in _CONJUNCTIONS:
                continue
            backwards = _LAST_PART.findall(text[max(start - 40, 0) : start][::-1])[0]
            start += _has_own_hyphen(backwards[::-1], match[1])
        parts.append(text[done:start])
        removals.append((start - removed, end - start))
        done, removed = end, removed + end - start
    return "".join([*parts, text[done:]]), removals


@lru_cache(maxsize=50_000)
def _has_own_hyphen(before: str, after: str) -> bool:
    """Judge by the two halves of a word, which may have other hyphens in them."""
    if _entry(f"{before}-{after}").is_listed:
        return after.istitle() or not _entry(before + after).is_listed
    first, second = before.rpartition("-")[2], after.partition("-")[0]
    if first[-1].isdigit() or second[0].isdigit() or (second.istitle() and len(second) > 1):
        return True
    if _entry(first + second).is_listed:
        return False
    # A printer leaves no single letter behind, as `e-mail` does.
    if len(first) == 1 or first.isupper() != second.isupper():
        return True
    if first.istitle() or second == "mente" or _entry(first + second).edits:
        return False
    if shipped_lexicon().clitic_summary(_key(first + second)):
        return False
    if min(len(first), len(second)) < 4:
        # Any other part so short may be a syllable.
        return first == "ex" and _entry(second).is_listed
    return _entry(first).is_listed and _entry(second).is_listed


def _entry(word: str) -> Entry:
    return shipped_lexicon()[_key(word)]


def _key(word: str) -> str:
    return key_of(spelling_of(word))


def restore_offsets(
    tokens: TokenColumns, mended: Sequence[InputText], removals: dict[int, Removals]
) -> None:
    """Make `IDX` and `LENGTH` index the texts as typed. `removals` is keyed by text."""
    bases = np.array([0, *accumulate(len(input_text.text) for input_text in mended)])
    places, sizes = np.array(
        [(bases[text] + at, size) for text, found in removals.items() for at, size in found]
    ).T
    totals = np.append(0, sizes.cumsum())
    base = np.repeat(bases[:-1], np.diff(tokens.bounds))
    starts = base + tokens[IDX].view(np.int64)
    before = totals[places.searchsorted(starts, "right")]
    inside = totals[places.searchsorted(starts + tokens[LENGTH].view(np.int64))] - before
    tokens[MENDED_LENGTH] = tokens[LENGTH]
    tokens[LENGTH] = tokens[LENGTH] + inside.view(np.uint64)
    tokens[IDX] = tokens[IDX] + (before - totals[places.searchsorted(base)]).view(np.uint64)


def restore_forms(tokens: TokenColumns, input_texts: Sequence[InputText], lengths: Any) -> None:
    """Put in `ORTH` so many of the typed characters, where mending changed the length."""
    places = np.flatnonzero(lengths != tokens[MENDED_LENGTH])
    texts = np.searchsorted(tokens.bounds, places, "right") - 1
    found = zip(
        texts.tolist(), tokens[IDX][places].tolist(), lengths[places].tolist(), strict=True
    )
    forms = [input_texts[text].text[start : start + length] for text, start, length in found]
    tokens[ORTH][places] = np.array(list(map(tokens.vocab.strings.add, forms)), np.uint64)
