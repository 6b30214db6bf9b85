"""Read the texts to tag, in parts small enough to keep memory flat."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..compiled.arrays import Hashes
from ..engine.columns import CONTINUES
from ..files.reading import TextFile, clean_text, from_system
from .names import InputFormat
from .treebank import Sentence, read_sentences

# A longer paragraph is cut, at the end of a sentence if it has one.
PARAGRAPH_LENGTH = 100_000
MAX_RUN_WITHOUT_SPACE = 2_000_000

# In characters, so that a batch of empty texts is bounded too.
_COST_OF_A_TEXT = 20
_LAST_SENTENCE_END = re.compile(r".*[^\W\d]{5}[.!?]\s(?=[A-ZÈ])", re.DOTALL)
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_SPACE = re.compile(r"\s")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class InputText:
    """A paragraph, a line, a JSON record or a treebank sentence: it becomes one `Doc`."""

    text: str
    starts_document: bool = False
    starts_paragraph: bool = False
    is_sentence: bool = False
    is_tokenised: bool = False
    # The whole JSON record, or the treebank sentence, that the text came from.
    record: dict[str, Any] | None = None
    text_field: str = ""
    sentence: Sentence | None = field(default=None, repr=False)
    # Its place among all the texts of a run, from 1.
    number: int = 0
    # The name of its file, if a run has several.
    source: str = ""

    def to_doc(self, nlp: Language) -> Doc:
        if self.sentence:
            tokens = self.sentence.tokens
            spaces = [token.space_after for token in tokens[:-1]] + [False]
            doc = Doc(nlp.vocab, words=[token.form for token in tokens], spaces=spaces)
        elif self.is_tokenised:
            words = self.text.split()
            doc = Doc(nlp.vocab, words=words, spaces=[True] * (len(words) - 1) + [False])
        else:
            doc = nlp.make_doc(self.text)
        if self.is_sentence and len(doc):
            doc.from_array([SENT_START], given_starts([self], [0, len(doc)]))
        return doc


def given_starts(input_texts: Sequence[InputText], bounds: list[int]) -> Hashes:
    """Give the `SENT_START` of texts' tokens, as far as the input format decides it."""
    is_sentence = np.array([input_text.is_sentence for input_text in input_texts])
    starts: Hashes = np.repeat(is_sentence * CONTINUES, np.diff(bounds))
    starts[[start for start in bounds if start < len(starts)]] = 1
    return starts


def format_of(name: str) -> InputFormat:
    """Tell a file's format from its name; running text unless the name says otherwise."""
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    known = {".conllu": InputFormat.conllu, ".jsonl": InputFormat.jsonl}
    return known.get(suffix, InputFormat.text)


def read_texts(
    file: TextFile, input_format: InputFormat | None = None, text_field: str = "text"
) -> Iterator[InputText]:
    """Yield the texts of a file."""
    input_format = input_format or format_of(file.name)
    if input_format == InputFormat.jsonl:
        return _records(file, text_field)
    if input_format == InputFormat.conllu:
        return (InputText(s.text, is_sentence=True, sentence=s) for s in read_sentences(file))
    if input_format in (InputFormat.text, InputFormat.lines):
        return _paragraphs(file, by_line=input_format == InputFormat.lines)
    is_tokenised = input_format == InputFormat.tokens
    return (
        InputText(" ".join(words), is_sentence=True, is_tokenised=is_tokenised)
        for _, line in file.lines()
        if (words := line.split())
    )


def read_all(
    files: Sequence[TextFile], input_format: InputFormat | None, text_field: str = "text"
) -> Iterator[InputText]:
    """Yield the numbered texts of several files, each of which starts a document."""
    numbers = count(1)
    for file in files:
        source = from_system(file.name, "replace") if len(files) > 1 else ""
        for index, input_text in enumerate(read_texts(file, input_format, text_field)):
            input_text.starts_document |= index == 0
            input_text.source, input_text.number = source, next(numbers)
            yield input_text


def json_lines(file: TextFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object of a JSON Lines file, with its line number."""
    for line_number, line in file.lines(clean=False):
        line = line.removeprefix("\ufeff")
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large or too deeply nested")
            raise file.error(line_number, f"not valid JSON: {problem}") from None
        if not isinstance(record, dict):
            raise file.error(line_number, "expected a JSON object")
        yield line_number, record


def _records(file: TextFile, text_field: str) -> Iterator[InputText]:
    for line_number, record in json_lines(file):
        if not isinstance(record.get(text_field), str):
            raise file.error(
                line_number,
                f"no string in the field {text_field!r}; name another with --text-field",
            )
        if _SURROGATE.search(record[text_field]):
            raise file.error(line_number, "the text has half of a \\u surrogate pair")
        record[text_field] = clean_text(record[text_field])
        yield InputText(record[text_field], True, record=record, text_field=text_field)


def _paragraphs(file: TextFile, *, by_line: bool) -> Iterator[InputText]:
    """Yield paragraphs, or lines, without ever holding a very long one whole."""
    pieces: list[str] = []
    length, line_number, is_first, at_line_start = 0, 1, True, True

    def flush(keep: int) -> Iterator[InputText]:
        nonlocal pieces, length, is_first
        text = clean_text("".join(pieces))
        text = text.lstrip() if keep else text.strip()
        while len(text) > keep and (end := _cut(text, is_whole=not keep)):
            yield InputText(text[:end].rstrip(), is_first and by_line, is_first and not by_line)
            text, is_first = text[end:].lstrip(), False
        if len(text) > MAX_RUN_WITHOUT_SPACE:
            raise file.error(
                line_number, f"over {MAX_RUN_WITHOUT_SPACE:,} characters without a space"
            )
        pieces, length, is_first = [text] * bool(text), 0, is_first or not keep

    for piece in file.pieces():
        ends_line = piece[-1] == "\n"
        pieces.append(piece)
        length += len(piece)
        if ends_line and (by_line or (at_line_start and piece.isspace())):
            yield from flush(0)
        elif length > 4 * PARAGRAPH_LENGTH:
            yield from flush(2 * PARAGRAPH_LENGTH)
        line_number, at_line_start = line_number + ends_line, ends_line
    yield from flush(0)


def _cut(text: str, *, is_whole: bool) -> int:
    """Find where the first part of a paragraph ends; 0 if that takes more text."""
    if len(text) > PARAGRAPH_LENGTH:
        match = (
            _LAST_SENTENCE_END.match(text, 0, PARAGRAPH_LENGTH)
            or _LAST_SPACE.match(text, 0, PARAGRAPH_LENGTH)
            or _SPACE.search(text, 0, MAX_RUN_WITHOUT_SPACE + 1)
        )
        if match:
            return match.end()
    return len(text) if is_whole and len(text) <= MAX_RUN_WITHOUT_SPACE else 0


def batched(input_texts: Iterable[InputText], characters: int) -> Iterator[list[InputText]]:
    """Group texts, tokenised in one way, into lists of about this many characters."""
    for _, alike in groupby(
        input_texts, lambda input_text: (input_text.is_tokenised, input_text.sentence is None)
    ):
        batch: list[InputText] = []
        length = 0
        for input_text in alike:
            batch.append(input_text)
            length += len(input_text.text) + _COST_OF_A_TEXT
            if length >= characters:
                yield batch
                batch, length = [], 0
        if batch:
            yield batch
