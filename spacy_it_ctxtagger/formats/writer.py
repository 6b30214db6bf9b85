"""What the text formats share: each distinct token is rendered once, into pieces."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, SENT_START, SPACY
from spacy.language import Language

from ..compiled.arrays import Flags, Ints, appended
from ..compiled.key_table import KeyTable
from ..engine.columns import WORD_ATTRS, TokenColumns
from ..italian.words import Word
from .inputs import InputText
from .pieces import Numbers, Pieces

# Odd factors that mix a token's attributes into one key.
_FACTORS = np.random.default_rng(0).integers(0, 2**64, 7, np.uint64) | np.uint64(1)
_IOB = ("O", "I-", "O", "B-")


class Words(NamedTuple):
    """The tokens of a batch, white space left out."""

    tokens: TokenColumns
    # For each word: its place among the tokens, its first piece, and how many it has.
    positions: Numbers
    pieces: Numbers
    piece_counts: Numbers
    has_space: Flags
    # Where each sentence's words start, then where the last one's end.
    cuts: Numbers


class Writer:
    """Turns tagged tokens into text. It lives no longer than its pipeline."""

    header = ""
    footer = ""

    def __init__(self, nlp: Language, *, entities: bool, colour: bool) -> None:
        self.nlp, self.entities, self.colour = nlp, entities, colour
        self._rendered_attrs = [*WORD_ATTRS, *[ENT_IOB, ENT_TYPE] * entities]
        # All that `write` reads.
        self.attrs = [*self._rendered_attrs, SPACY, SENT_START]
        self.pieces = Pieces()
        self._table = KeyTable()
        # For each distinct token. White space has no pieces.
        self._first_pieces, self._piece_counts = np.zeros((2, 0), np.int64)

    def token(self, word: Word, entity: str) -> Sequence[str]:
        """Render a token's pieces. `entity` is its BIO label, or '' if entities are off."""
        raise NotImplementedError

    def sentences(self, words: Words) -> list[Any]:
        """Render each sentence."""
        return self.pieces.join(words.pieces, words.cuts)

    def input_text(self, input_text: InputText, sentences: list[Any]) -> list[Any]:
        """List the byte strings that make up a text."""
        raise NotImplementedError

    def write(self, input_texts: Sequence[InputText], tokens: TokenColumns) -> bytes:
        numbers, bounds = self._number(tokens), np.array(tokens.bounds)
        counts = self._piece_counts.take(numbers)
        has_space = np.append(counts[1:] == 0, True) | (tokens[SPACY] == 1)
        is_start = np.append(tokens[SENT_START] == 1, True)
        is_start[bounds] = True

        positions = np.flatnonzero(counts)
        cuts = np.unique(positions.searchsorted(np.flatnonzero(is_start)))
        has_space[bounds[bounds > 0] - 1] = True
        by_word = self._first_pieces.take(numbers[positions]), counts[positions]
        words = Words(tokens, positions, *by_word, has_space[positions], cuts)
        sentences = self.sentences(words) if len(positions) else []
        firsts = cuts.searchsorted(positions.searchsorted(bounds)).tolist()
        by_unit = [sentences[first:end] for first, end in pairwise(firsts)]
        return b"".join(chain.from_iterable(map(self.input_text, input_texts, by_unit)))

    def entity_labels(self, tokens: TokenColumns, places: Any = slice(None)) -> list[str]:
        """Give the BIO labels of the tokens at some places; '' if entities are off."""
        if not self.entities:
            return [""] * len(tokens[SPACY][places])
        codes, types = tokens[ENT_IOB][places].tolist(), tokens.texts(tokens[ENT_TYPE][places])
        return [_IOB[code] + name for code, name in zip(codes, types, strict=True)]

    def _number(self, tokens: TokenColumns) -> Ints:
        known = self._table.count
        keys = np.zeros(tokens.bounds[-1], np.uint64)
        for attr, factor in zip(self._rendered_attrs, _FACTORS, strict=False):
            keys += tokens[attr] * factor
        numbers, firsts = self._table.number(keys)
        if len(firsts):
            new = zip(tokens.words(firsts), self.entity_labels(tokens, firsts), strict=True)
            rendered = [() if w.form.isspace() else self.token(w, entity) for w, entity in new]
            counts = np.fromiter(map(len, rendered), np.int64)
            start = self.pieces.add(list(chain.from_iterable(rendered))).start
            starts = start + counts.cumsum() - counts
            self._first_pieces = appended(self._first_pieces, known, starts)
            self._piece_counts = appended(self._piece_counts, known, counts)
        return numbers


def one_line(text: str) -> str:
    """Make text safe for a column: each run of white space becomes one space."""
    return " ".join(text.split())


def other_fields(input_text: InputText) -> dict[str, Any]:
    """Give the fields of a JSON record that are not its text."""
    return {
        key: value
        for key, value in (input_text.record or {}).items()
        if key != input_text.text_field
    }
