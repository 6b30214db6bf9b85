"""Tag a stream of units and write them in order, on one core or several."""

import gc
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Any, cast

import spacy
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from . import load
from .errors import InputError, WeightsError
from .formats.conllu_writer import ConlluWriter
from .formats.docbin import batch_fields, write_docbin
from .formats.files import TextFile, output_stream, refuse_overwriting
from .formats.html_writer import HtmlWriter
from .formats.inputs import Unit, batched, given_starts, read_all
from .formats.names import OutputFormat
from .formats.terminal import printable
from .formats.text_writers import JsonlWriter, TableWriter, VerticalWriter
from .formats.writer import Writer
from .models.tokens import Tokens
from .pipeline.base import WindowPipe
from .pipeline.splitter import Splitter
from .pipeline.tagger import find_tagger
from .pipeline.tokenizer import MAX_LENGTH, ItalianTokenizer

CHARACTERS_PER_BATCH = 60_000
# A vocabulary only grows, so a job loads a new pipeline after this many new strings.
# A memory zone would do too, but it turns off the tokenizer's cache.
MAX_NEW_STRINGS = 250_000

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

    def run(self, units: Iterable[Unit], stream: IO[bytes], processes: int = 1) -> None:
        alike = groupby(units, lambda unit: (unit.is_tokenised, unit.sentence is None))
        batches = chain.from_iterable(batched(run, CHARACTERS_PER_BATCH) for _, run in alike)
        results = (
            map(self._tag, batches) if processes == 1 else _share(self, batches, processes)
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
        self._splitter = None if _needs_docs(self.nlp) else Splitter(self.nlp.vocab)

    def _tag(self, units: list[Unit]) -> Any:
        if len(self.nlp.vocab.strings) > self._max_strings:
            del self.nlp, self._writer, self._splitter
            gc.collect()
            self._load()
        if self._format == OutputFormat.docbin:
            return batch_fields(units, self._docs(units))
        output = self._writer.write(units, self._tokens(units))
        if self._to_terminal and self._format != OutputFormat.table:
            return printable(output.decode()).encode()
        return output

    def _docs(self, units: list[Unit]) -> list[Doc]:
        return list(self.nlp.pipe(unit.to_doc(self.nlp) for unit in units))

    def _tokens(self, units: list[Unit]) -> Tokens:
        if not (self._splitter and units[0].is_raw):
            return Tokens.of_docs(self._docs(units), self._writer.attrs)
        tokens = self._splitter([unit.text for unit in units])
        tokens[SENT_START] = given_starts(units, tokens.bounds)
        for _, pipe in self.nlp.pipeline:
            cast(WindowPipe, pipe).annotate(tokens)
        return tokens


def _needs_docs(nlp: Language) -> bool:
    """Tell whether a pipeline has any part that cannot work on arrays alone."""
    if type(nlp.tokenizer) is not ItalianTokenizer or not nlp.tokenizer.is_unchanged:
        return True
    return any(not isinstance(pipe, WindowPipe) or pipe.needs_docs for _, pipe in nlp.pipeline)


_job: Job


def _start(job: Job) -> None:
    global _job
    _job = job
    # The main process decides what an interrupt means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _work(units: list[Unit]) -> Any:
    return _job._tag(units)


def _share(job: Job, batches: Iterable[list[Unit]], processes: int) -> Iterator[Any]:
    """Map over batches in other processes, reading only a few batches ahead."""
    pending: deque[Future[Any]] = deque()
    with ProcessPoolExecutor(processes, initializer=_start, initargs=(job,)) as pool:
        try:
            for batch in batches:
                pending.append(pool.submit(_work, batch))
                if len(pending) > 4 * processes:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenProcessPool:
            raise ChildProcessError("a worker process died, perhaps out of memory") from None
