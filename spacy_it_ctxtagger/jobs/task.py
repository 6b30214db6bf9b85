"""Tag a stream of texts and write them in order, on one core or several."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import IO, Any

import spacy
from spacy.language import Language

from .. import load
from ..errors import InputError, WeightsError
from ..formats.cutting import PARAGRAPH_LENGTH, parts_of
from ..formats.inputs import Batcher
from ..formats.texts import InputText
from ..formats.writers.base import WriteOptions, Writer
from ..pipeline.tagger import find_tagger
from ..pipeline.tokenizer import MAX_LENGTH
from .batch_tagger import CHARACTERS_PER_BATCH, BatchTagger
from .workers import Workers

# A vocabulary only grows, so a task loads a new pipeline after this many new strings, or
# this many bytes of rendered tokens. A memory zone would turn off the tokenizer's cache.
MAX_NEW_STRINGS = 125_000
MAX_RENDERED_BYTES = 50_000_000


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


class Task:
    """A loaded pipeline and a writer. It serves one thread."""

    def __init__(self, writer: type[Writer], options: WriteOptions, model: str | None) -> None:
        self._settings = writer, options, model
        self.writes_markup = writer.writes_markup
        self._catch_up: Callable[[], None] | None = None
        self._load()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._settings

    def __setstate__(self, settings: tuple[Any, ...]) -> None:
        Task.__init__(self, *settings)

    def run(
        self, input_texts: Iterable[InputText], stream: IO[bytes], processes: int = 1
    ) -> None:
        batcher = Batcher(CHARACTERS_PER_BATCH)
        with (
            closing(self._writer.sink(stream)) as sink,
            Workers(self._tag, sink.put, processes) as workers,
        ):

            def catch_up() -> None:
                if batch := batcher.take():
                    workers.submit(batch)
                workers.wait()
                stream.flush()

            self._catch_up = catch_up
            try:
                for batch in batcher(_numbered(input_texts, self._writer.needs_whole_records)):
                    workers.submit(batch)
            finally:
                self._catch_up = None
            workers.wait()
            sink.finish()

    def catch_up(self) -> None:
        """Write all that a run has read so far. Its reader calls this before it waits."""
        if self._catch_up:
            self._catch_up()

    def _load(self) -> None:
        writer, options, model = self._settings
        self.nlp = load_pipeline(model, entities=options.entities)
        self._max_strings = len(self.nlp.vocab.strings) + MAX_NEW_STRINGS
        self._writer, self._tagger = writer(self.nlp, options), BatchTagger(self.nlp)
        self._is_midway = False

    def _tag(self, input_texts: list[InputText]) -> Any:
        has_many = len(self.nlp.vocab.strings) > self._max_strings
        # An error or an interrupt midway through a batch may leave caches half filled.
        if self._is_midway or has_many or self._writer.size > MAX_RENDERED_BYTES:
            del self.nlp, self._writer, self._tagger
            gc.collect()
            self._load()
        self._is_midway = True
        result = self._writer.write(input_texts, self._tagger(input_texts, self._writer.attrs))
        self._is_midway = False
        return result


def _numbered(input_texts: Iterable[InputText], keep_whole: bool) -> Iterator[InputText]:
    number = 0
    for text in input_texts:
        is_cut = len(text.text) > PARAGRAPH_LENGTH and not keep_whole
        is_cut = is_cut and text.fields is not None and text.markup is None
        for part in parts_of(text) if is_cut else (text,):
            part.number = number = number + (not part.is_filler)
            yield part
