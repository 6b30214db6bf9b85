"""What a reader yields: a text to tag, with all that is to be written around it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..compiled.arrays import Hashes
from ..engine.columns import CONTINUES
from .treebank import Sentence

# What stands between given tokens that have a space between them, and that have none.
SPACED, GLUED = "\n", "\t"

# An element in a text: its start and end offsets, and its two tags as lines of a vertical
# file. One that holds no word has only the first.
Span = tuple[int, int, str, str]


class ReadOptions(NamedTuple):
    """What a user can tell a reader."""

    text_field: str = "text"
    delimiter: str | None = None
    # The only fields that will be used, if that is known. A reader may leave others out.
    fields: Collection[str] | None = None
    # Whether elements will be written. If not, blocks' attributes are fields.
    keeps_markup: bool = True
    # The name of the file, if a run has several.
    source: str = ""


@dataclass(slots=True)
class Markup:
    """The structure that a file gives a text, as lines of a vertical file."""

    before: str
    spans: Sequence[Span] = ()
    # An `<s>` of the file's own is open.
    is_in_sentence: bool = False


@dataclass(slots=True)
class InputText:
    """A paragraph, a line, a record or a treebank sentence: it becomes one `Doc`."""

    text: str
    # A record's fields; a number is the bytes of its digits. Running text has None.
    fields: dict[str, Any] | None = None
    # The one among them that has the text, if any.
    text_field: str = ""
    starts_document: bool = False
    ends_document: bool = False
    starts_paragraph: bool = False
    ends_paragraph: bool = False
    # A row or an object as it was typed, or the white space after a part of a paragraph.
    typed: str = ""
    # What the rows of a table share: a `Header`, or a batch of Parquet rows.
    table: Any = None
    markup: Markup | None = None
    is_sentence: bool = False
    # The tokens, if the file gives them, with `SPACED` or `GLUED` between them.
    tokens: str | None = None
    sentence: Sentence | None = None
    # Where it starts in its record's text, if it is a part of a long one.
    part_start: int | None = None
    # It stands for no text of the user's, and only carries a header or closes something.
    is_filler: bool = False
    # Its place among all the texts of a run, from 1.
    number: int = 0
    # The name of its file, if a run has several.
    source: str = ""

    @classmethod
    def of_tokens(cls, tokens: str, **others: Any) -> "InputText":
        return cls(tokens.replace(GLUED, "").replace(SPACED, " "), tokens=tokens, **others)

    @classmethod
    def of_sentence(cls, sentence: Sentence) -> "InputText":
        forms = (t.form + (SPACED if t.space_after else GLUED) for t in sentence.tokens)
        return cls.of_tokens("".join(forms)[:-1], is_sentence=True, sentence=sentence)

    def to_doc(self, nlp: Language) -> Doc:
        if self.tokens:
            words = self.tokens.replace(GLUED, SPACED).split(SPACED)
            spaces = [char == SPACED for char in self.tokens if char in (SPACED, GLUED)]
            doc = Doc(nlp.vocab, words=words, spaces=[*spaces, False])
        else:
            doc = nlp.make_doc(self.text)
        if self.is_sentence and len(doc):
            doc.from_array([SENT_START], given_starts([self], [0, len(doc)]))
        return doc

    def all_fields(self) -> tuple[dict[str, Any], str]:
        """Give the fields with the text among them, and its name there."""
        if self.text_field:
            return self.fields or {}, self.text_field
        name = free_name("text", self.fields or ())
        return {**(self.fields or {}), name: self.text}, name

    def other_fields(self) -> dict[str, Any]:
        """Give the fields that are not the text."""
        others = dict(self.fields or ())
        if self.text_field:
            others.pop(self.text_field, None)
        return others


def record(
    text: str, fields: dict[str, Any], text_field: str = "", typed: str = ""
) -> InputText:
    """Make a text that is a whole document."""
    return InputText(text, fields, text_field, True, True, True, True, typed)


def given_starts(input_texts: Sequence[InputText], bounds: list[int]) -> Hashes:
    """Give the `SENT_START` of texts' tokens, as far as the input format decides it."""
    is_sentence = np.array([input_text.is_sentence for input_text in input_texts])
    starts: Hashes = np.repeat(is_sentence * CONTINUES, np.diff(bounds))
    firsts = np.array(bounds)
    starts[firsts[firsts < len(starts)]] = 1
    return starts


def free_name(name: str, taken: Collection[str]) -> str:
    """Name a field that we add, so that none of the user's is replaced."""
    while name in taken:
        name = f"ctx_{name}"
    return name
