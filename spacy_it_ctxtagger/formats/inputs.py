"""Read the texts to tag from files of any format, and group them into batches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from ..errors import InputError
from ..files.reading import TextFile, from_system
from .names import InputFormat, format_of
from .texts import InputText, ReadOptions

# Each format's module and function in `readers`. A module is imported when it is used.
_READERS = {
    InputFormat.text: ("plain", "read_paragraphs"),
    InputFormat.lines: ("plain", "read_lines"),
    InputFormat.sentences: ("plain", "read_sentence_lines"),
    InputFormat.tokens: ("plain", "read_token_lines"),
    InputFormat.conllu: ("plain", "read_conllu"),
    InputFormat.csv: ("tables", "read_csv"),
    InputFormat.tsv: ("tables", "read_csv"),
    InputFormat.parquet: ("parquet", "read_parquet"),
    InputFormat.jsonl: ("json", "read_json"),
    InputFormat.json: ("json", "read_json"),
    InputFormat.xml: ("markup", "read_xml"),
    InputFormat.html: ("markup", "read_html"),
    InputFormat.vertical: ("vertical", "read_vertical"),
    InputFormat.srt: ("subtitles", "read_subtitles"),
    InputFormat.vtt: ("subtitles", "read_subtitles"),
}
_DEFAULTS = ReadOptions()
# In characters, so that a batch of empty texts is bounded too.
_COST_OF_A_TEXT = 20
# So many characters that are only carried along count as one that is tagged.
_CARRIED = 16
# How the formats begin that a pipe, or a file with another suffix, may hold.
_BEGINNINGS = re.compile(
    r"(?P<html>(?i:<!DOCTYPE html|<html[\s>]))|(?P<xml><\?xml\s|<TEI[\s>])"
    r'|(?P<jsonl>\[?\s*\{\s*"[^"\n]+"\s*:)'
)


def read_texts(file: TextFile, input_format: InputFormat | None = None) -> Iterator[InputText]:
    """Yield the texts of a file, for those who do not write it back."""
    return (text for text in read_all([file], input_format) if not text.is_filler)


def read_all(
    files: Sequence[TextFile],
    input_format: InputFormat | None = None,
    options: ReadOptions = _DEFAULTS,
) -> Iterator[InputText]:
    """Yield the texts of several files, each of which starts a document."""
    for file in files:
        chosen = input_format or format_of(file.name)
        may_be_other = not input_format and chosen == InputFormat.text and file.text is None
        module, function = _READERS[chosen]
        read = getattr(import_module(f".readers.{module}", __package__), function)
        source = from_system(file.name, "replace") if len(files) > 1 else ""
        is_first = is_ended = True
        for input_text in read(file, options._replace(source=source)):
            if not input_text.is_filler:
                if is_first and may_be_other:
                    _refuse_other_format(file, input_text.text)
                input_text.starts_document |= is_first
                is_first = False
                is_ended = input_text.ends_document or input_text.markup is not None
            input_text.source = source
            yield input_text
        if not is_ended:
            yield InputText("", ends_document=True, is_filler=True)


def _refuse_other_format(file: TextFile, text: str) -> None:
    if match := _BEGINNINGS.match(text):
        raise InputError(
            f"{file.name} does not start as running text: give --input-format "
            f"{match.lastgroup}, or --input-format text to tag it as it is"
        )


class Batcher:
    """Groups texts, tokenised in one way, into lists of about so many characters."""

    def __init__(self, characters: int) -> None:
        self._characters = characters
        self._batch: list[InputText] = []

    def __call__(self, input_texts: Iterable[InputText]) -> Iterator[list[InputText]]:
        batch, length, kind = self._batch, 0, 0
        for text in input_texts:
            last, kind = kind, 0 if text.tokens is None else 2 if text.sentence else 1
            if batch and kind != last:
                yield self.take()
            length = length if batch else 0
            batch.append(text)
            carried = len(text.markup.before if text.markup else text.typed)
            length += len(text.text) + _COST_OF_A_TEXT + carried // _CARRIED
            if length >= self._characters:
                yield self.take()
        if batch:
            yield self.take()

    def take(self) -> list[InputText]:
        """Take the batch as far as it has come."""
        batch = self._batch.copy()
        self._batch.clear()
        return batch


def batched(input_texts: Iterable[InputText], characters: int) -> Iterator[list[InputText]]:
    return Batcher(characters)(input_texts)
