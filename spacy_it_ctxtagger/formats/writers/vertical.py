"""Write one token a line, between tags, for CWB and Sketch Engine."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import chain
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.language import Language

from ...engine.columns import TokenColumns
from ...italian.fused import split_token
from ...italian.words import Word
from ..tags import GLUE, opening_tag, xml_text
from ..texts import InputText, Span, free_name
from .base import TokenWriter, Words, WriteOptions
from .pieces import Numbers

DEFAULT_COLUMNS = ("word", "tag", "lemma")

# A word has four pieces, which may be empty: `<s>`, its line, `</s>` and `<g/>`. Other tags
# go in the slots between pieces. These are the slots, from that before a word's first piece.
_PIECES = 4
_AFTER_LAST_WORD, _BEFORE_WORD = -2, 1
_NEXT_PARAGRAPH = "</p>\n<p>\n"
_BLANK_LINE = re.compile(r"\n\s*\n")


class VerticalWriter(TokenWriter):
    writes_markup = True

    def __init__(self, nlp: Language, options: WriteOptions) -> None:
        super().__init__(nlp, options)
        self.attrs += IDX, LENGTH
        self._columns = options.columns or DEFAULT_COLUMNS
        # The first piece is empty, so that a flag times a piece's number chooses.
        _, self._opening, self._closing, self._glue = self.pieces.add(
            ["", "<s>\n", "</s>\n", GLUE]
        )

    def token(self, word: Word, entity: str, confidence: str) -> list[str]:
        lines = ""
        for form, lemma, upos, xpos, feats in (
            split_token(word) if self.options.splits_words else [word]
        ):
            known = {
                "word": form,
                "tag": xpos or upos,
                "lemma": lemma,
                "upos": upos,
                "feats": feats,
            }
            cells = [known[name] for name in self._columns] + [
                *filter(None, (entity, confidence))
            ]
            escaped = (
                cell if cell.isalpha() and cell.isascii() else xml_text(cell) or "_"
                for cell in cells
            )
            lines += "\t".join(escaped) + "\n"
            entity = entity.replace("B-", "I-", 1)
        return [lines]

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> bytes:
        words = self.words(input_texts, tokens)
        places = _Places(words)
        slots, tags, closing = [], [], ""
        for input_text, first, end in zip(
            input_texts, places.bounds, places.bounds[1:], strict=False
        ):
            slots.append(_PIECES * first)
            if markup := input_text.markup:
                tags.append(closing + markup.before)
                closing, spans = "", markup.spans
            else:
                opening, ending = _around(input_text, first < end)
                tags.append(closing + opening)
                closing, spans = ending, _paragraph_breaks(input_text)
            if spans:
                for slot, _, tag in places.of(spans, first, end):
                    slots.append(slot)
                    tags.append(tag)
        slots.append(_PIECES * len(words.pieces))
        between = self.pieces.join(self._rows(input_texts, words).ravel(), np.array(slots))
        parts: Any = chain.from_iterable(zip(map(str.encode, tags), between, strict=True))
        return b"".join([*parts, closing.encode()])

    def _rows(self, input_texts: Sequence[InputText], words: Words) -> Numbers:
        rows = np.zeros((len(words.pieces), _PIECES), np.int64)
        rows[words.cuts[:-1], 0], rows[words.cuts[1:] - 1, 2] = self._opening, self._closing
        if any(is_marked := [bool(t.markup and t.markup.is_in_sentence) for t in input_texts]):
            rows[np.repeat(is_marked, np.diff(words.bounds))] = 0
        rows[:, 1], rows[:, 3] = words.pieces, self._glue * ~words.has_space
        return rows


def _around(input_text: InputText, has_words: bool) -> tuple[str, str]:
    """Give the tags before and after a text that has none of its own."""
    opening = closing = ""
    if has_words or not (input_text.starts_paragraph and input_text.ends_paragraph):
        opening, closing = (
            "<p>\n" * input_text.starts_paragraph,
            "</p>\n" * input_text.ends_paragraph,
        )
    if input_text.starts_document:
        fields = input_text.other_fields()
        if input_text.source:
            fields[free_name("source", fields)] = input_text.source
        opening = (opening_tag("doc", fields) if fields else "<doc>\n") + opening
    return opening, closing + "</doc>\n" * input_text.ends_document


def _paragraph_breaks(input_text: InputText) -> Sequence[Span]:
    """Find the blank lines within a record."""
    text = input_text.text
    if input_text.fields is None or "\n" not in text:
        return ()
    blanks = _BLANK_LINE.finditer(text, len(text) - len(text.lstrip()), len(text.rstrip()))
    return [(blank.end(), blank.end(), _NEXT_PARAGRAPH, "") for blank in blanks]


class _Places:
    """Finds the slots of tags, from their offsets."""

    def __init__(self, words: Words) -> None:
        self._words, self.bounds = words, words.bounds.tolist()
        self._starts: list[int] = []

    def of(self, spans: Sequence[Span], first: int, end: int) -> list[tuple[int, int, str]]:
        """List the slots and tags of a text's elements, in order, given its words' range.

        An element is widened to whole words. It is closed and opened again where it would
        cross a sentence's end, or the end of one that began before it.
        """
        if not self._starts:
            self._measure()
        tags, pending, last_point = [], [], 0
        for order, (start, stop, opening, closing) in enumerate(spans):
            left = bisect_right(self._ends, start, first, end)
            if closing and (right := bisect_left(self._starts, stop, first, end)) > left:
                pending.append((left, -right, order, opening, closing))
            elif opening != _NEXT_PARAGRAPH or left in self._cut_set:
                # A file's own end tag comes before the glue that follows it.
                is_end = opening[1] == "/" and opening != _NEXT_PARAGRAPH and left > first
                last_point = max(last_point, _PIECES * left + _AFTER_LAST_WORD * is_end)
                tags.append((last_point, order, f"{opening[:-2]}/>\n" if closing else opening))
        if len(spans) == 1 and pending and right <= self._cuts[bisect_right(self._cuts, left)]:
            # The commonest case, as in a list of links, crosses nothing.
            before, after = _PIECES * left + _BEFORE_WORD, _PIECES * right + _AFTER_LAST_WORD
            return [(before, 0, opening), (after, 0, closing)]
        heapify(pending)
        limits: list[int] = []
        while pending:
            left, right, order, opening, closing = heappop(pending)
            while limits and limits[-1] <= left:
                limits.pop()
            limit = limits[-1] if limits else self._cuts[bisect_right(self._cuts, left)]
            if -right > limit:
                heappush(pending, (limit, right, order, opening, closing))
            limits.append(min(-right, limit))
            tags.append((_PIECES * left + _BEFORE_WORD, len(tags), opening))
            tags.append((_PIECES * limits[-1] + _AFTER_LAST_WORD, -len(tags), closing))
        return sorted(tags)

    def _measure(self) -> None:
        tokens: Any = self._words.tokens
        starts, lengths = (tokens[attr][self._words.positions] for attr in (IDX, LENGTH))
        self._starts, self._ends = starts.tolist(), (starts + lengths).tolist()
        self._cuts = self._words.cuts.tolist()
        self._cut_set = set(self._cuts)
