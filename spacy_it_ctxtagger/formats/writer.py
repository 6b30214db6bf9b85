"""What the text formats share: each distinct token is rendered once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.language import Language
from spacy.tokens import Doc

from ..italian.words import Word
from ..models.arrays import with_room
from ..models.batch import read_attrs
from ..models.key_table import KeyTable
from .inputs import Unit

_ANNOTATION = [ORTH, LEMMA, POS, TAG, MORPH]
_ENTITY = [ENT_IOB, ENT_TYPE]
# Odd factors that mix a token's attributes into one key.
_FACTORS = np.random.default_rng(0).integers(0, 2**64, 7, np.uint64) | np.uint64(1)
_IOB = ("O", "I-", "O", "B-")


class Run(NamedTuple):
    """The tokens of a sentence, white space left out."""

    # As `Writer.token` rendered them.
    tokens: list[Any]
    spaces_after: list[bool]
    # Their places in the document.
    positions: Any


class Writer:
    """Turns tagged documents into text. It lives no longer than its pipeline."""

    header = ""
    footer = ""

    def __init__(self, nlp: Language, *, entities: bool, colour: bool) -> None:
        self.nlp, self.entities, self.colour = nlp, entities, colour
        self._attrs = _ANNOTATION + _ENTITY * entities
        self._table = KeyTable()
        self._rendered = np.zeros(0, object)
        self._is_space = np.zeros(0, bool)

    def token(self, word: Word, entity: str) -> Any:
        """Render a token. `entity` is its BIO label, or '' if entities are off."""
        raise NotImplementedError

    def unit(self, unit: Unit, doc: Doc, sentences: list[Run]) -> str:
        raise NotImplementedError

    def write(self, units: Sequence[Unit], docs: Sequence[Doc]) -> str:
        values = read_attrs(docs, [*self._attrs, SPACY, SENT_START])
        numbers = self._number(values[:, :-2])
        bounds = np.cumsum([0, *map(len, docs)])
        is_space = self._is_space[numbers]
        is_spaced = np.append(is_space[1:], True) | (values[:, -2] == 1)
        is_start = np.append(values[:, -1] == 1, True)
        is_start[bounds] = True
        is_spaced[bounds[bounds > 0] - 1] = True

        words = np.flatnonzero(~is_space)
        cuts = np.unique(np.searchsorted(words, np.flatnonzero(is_start)))
        firsts = np.searchsorted(cuts, np.searchsorted(words, bounds)).tolist()
        tokens, spaces = (self._rendered[numbers[words]].tolist(), is_spaced[words].tolist())
        positions = (np.arange(bounds[-1]) - np.repeat(bounds[:-1], np.diff(bounds)))[words]
        runs = [
            Run(tokens[start:end], spaces[start:end], positions[start:end])
            for start, end in zip(cuts.tolist(), cuts[1:].tolist(), strict=False)
        ]
        return "".join(
            [
                self.unit(unit, doc, runs[first:last])
                for unit, doc, first, last in zip(units, docs, firsts, firsts[1:], strict=False)
            ]
        )

    def _number(self, values: Any) -> Any:
        known = self._table.count
        numbers, firsts = self._table.number(values @ _FACTORS[: values.shape[1]])
        self._rendered = with_room(self._rendered, self._table.count)
        self._is_space = with_room(self._is_space, self._table.count)
        strings = self.nlp.vocab.strings
        for number, row in enumerate(values[firsts].tolist(), known):
            form, lemma, upos, tag, feats = map(strings.__getitem__, row[:5])
            if form.isspace():
                self._is_space[number] = True
            else:
                entity = _IOB[row[5]] + strings[row[6]] if self.entities else ""
                word = Word(form, lemma, upos, tag, feats.removeprefix("_"))
                self._rendered[number] = self.token(word, entity)
        return numbers


def one_line(text: str) -> str:
    """Make text safe for a column: each run of white space becomes one space."""
    return " ".join(text.split())


def other_fields(unit: Unit) -> dict[str, Any]:
    """Give the fields of a JSON record that are not its text."""
    return {key: value for key, value in (unit.record or {}).items() if key != unit.text_field}
