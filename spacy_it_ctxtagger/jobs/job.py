"""Tag a stream of texts and write them in order, on one core or several."""

import gc
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import spacy
from spacy.language import Language

from .. import load
from ..engine.columns import TokenColumns
from ..errors import InputError, WeightsError
from ..files.reading import TextFile
from ..files.writing import output_stream, refuse_overwriting
from ..formats.conllu_writer import ConlluWriter
from ..formats.docbin import batch_fields, write_docbin
from ..formats.html_writer import HtmlWriter
from ..formats.inputs import InputText, batched, read_all
from ..formats.names import OutputFormat
from ..formats.terminal import printable
from ..formats.text_writers import JsonlWriter, TableWriter, VerticalWriter
from ..formats.writer import Writer
from ..pipeline.tagger import find_tagger
from ..pipeline.tokenizer import MAX_LENGTH
from .batch_tagger import CHARACTERS_PER_BATCH, BatchTagger
from .workers import share

# A vocabulary only grows, so a job loads a new pipeline after this many new strings, or
# this many bytes of rendered tokens. A memory zone would turn off the tokenizer's cache.
MAX_NEW_STRINGS = 250_000
MAX_RENDERED_BYTES = 50_000_000

_WRITERS: dict[OutputFormat, type[Writer]] = {
    OutputFormat.table: TableWriter,
    OutputFormat.conllu: ConlluWriter,
    OutputFormat.vertical: VerticalWriter,
    OutputFormat.jsonl: JsonlWriter,
    OutputFormat.html: HtmlWriter,
}


def load_pipeline(model: str | None, *, entities: bool = False) -> Language:
    """Load the shipped pipeline or a user's, and see that it finds sentences."""
    if model is None:
        return load(entities=entities)
    try:
        nlp = spacy.load(model)
    except WeightsError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"--model {model}: cannot be loaded: {error}") from None
    nlp.max_length = MAX_LENGTH
    tagger = find_tagger(nlp)
    assigned = {
        attr
        for name, pipe in nlp.pipeline
        for attr in nlp.get_pipe_meta(name).assigns
        if pipe is not tagger
    }
    if "token.is_sent_start" not in assigned:
        if tagger and "sents" in tagger.scheme.attrs:
            tagger.attrs = (*tagger.attrs, "sents")
        else:
            nlp.add_pipe("sentencizer")
    if entities and "doc.ents" not in assigned:
        nlp.add_pipe("ctx_ner")
    return nlp


class Job:
    """A loaded pipeline and an output format. It serves one thread."""

    def __init__(
        self,
        output_format: str = "conllu",
        model: str | None = None,
        entities: bool = False,
        to_terminal: bool = False,
    ) -> None:
        self._format = OutputFormat(output_format)
        self._model, self._entities, self._to_terminal = model, entities, to_terminal
        self._load()

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self._format, self._model, self._entities, self._to_terminal)

    def tag_file(self, source: Path, output: Path) -> None:
        """Tag a UTF-8 file as `ctxtagger tag` does. `output` appears only when whole."""
        refuse_overwriting([source], output)
        with output_stream(output) as stream:
            self.run(read_all([TextFile(source)], None), stream)

    def run(
        self, input_texts: Iterable[InputText], stream: IO[bytes], processes: int = 1
    ) -> None:
        batches = batched(input_texts, CHARACTERS_PER_BATCH)
        results = (
            map(self._tag, batches) if processes == 1 else share(self._tag, batches, processes)
        )
        if self._format == OutputFormat.docbin:
            write_docbin(results, stream)
            return
        header, footer = self._writer.header.encode(), self._writer.footer.encode()
        # An input that fails at once leaves no header behind.
        stream.write(header + next(results, b""))
        for result in results:
            stream.write(result)
        stream.write(footer)

    def _load(self) -> None:
        self.nlp = load_pipeline(self._model, entities=self._entities)
        self._max_strings = len(self.nlp.vocab.strings) + MAX_NEW_STRINGS
        writer = _WRITERS.get(self._format, Writer)
        self._writer = writer(self.nlp, entities=self._entities, colour=self._to_terminal)
        self._tagger = BatchTagger(self.nlp)
        self._is_midway = False

    def _tag(self, input_texts: list[InputText]) -> Any:
        has_many = len(self.nlp.vocab.strings) > self._max_strings
        # An error or an interrupt midway through a batch may leave caches half filled.
        if self._is_midway or has_many or self._writer.pieces.size > MAX_RENDERED_BYTES:
            del self.nlp, self._writer, self._tagger
            gc.collect()
            self._load()
        self._is_midway = True
        output = self._render(input_texts, self._tagger(input_texts, self._writer.attrs))
        self._is_midway = False
        return output

    def _render(self, input_texts: list[InputText], tokens: TokenColumns) -> Any:
        if self._format == OutputFormat.docbin:
            return batch_fields(input_texts, tokens)
        output = self._writer.write(input_texts, tokens)
        if self._to_terminal and self._format != OutputFormat.table:
            return printable(output.decode()).encode()
        return output
