"""`ctxtagger lemmatize` and `ctxtagger count`, which choose words in the same way."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..files.reading import TextFile
from ..formats.names import CountsFormat, InputFormat, LemmasFormat
from . import options
from .streams import Streams

if TYPE_CHECKING:
    from ..formats.word_filter import WordFilter

UposOption = Annotated[
    list[str] | None,
    typer.Option(help="Keep only these word classes, as in NOUN,VERB,ADJ.", show_default="all"),
]
StopWordsOption = Annotated[
    str | None, typer.Option(help="Lemmas to drop: `italian`, or a file with one a line.")
]
LowerOption = Annotated[bool, typer.Option("--lower", help="Put words in lower case.")]

# The formats whose records have fields, and that `lemmatize` does not write.
_AS_JSONL = (InputFormat.srt, InputFormat.vtt)


def lemmatize(
    paths: options.PathsArgument = None,
    text: options.TextOption = None,
    input_format: options.InputFormatOption = None,
    text_field: options.TextFieldOption = "text",
    delimiter: options.DelimiterOption = None,
    encoding: options.InputEncodingOption = None,
    output_format: Annotated[
        LemmasFormat | None,
        typer.Option("--format", "-f", show_default="by --output, else the input's"),
    ] = None,
    output: options.OutputOption = None,
    upos: UposOption = None,
    stop_words: StopWordsOption = None,
    lower: LowerOption = False,
    model: options.ModelOption = None,
    processes: options.ProcessesOption = 1,
) -> None:
    """Give a table, records or a text back, with lemmas."""
    streams = Streams(paths, text, input_format, encoding, output)
    own = {
        LemmasFormat.jsonl
        if one in _AS_JSONL
        else LemmasFormat.__members__.get(one, LemmasFormat.text)
        for one in streams.input_formats
    }
    chosen = streams.output_format(
        output_format, own.pop() if len(own) == 1 else LemmasFormat.jsonl
    )

    options.import_spacy(model)
    from ..formats.writers.base import WriteOptions
    from ..formats.writers.lemmas import ParquetWriter
    from ..jobs.job import lemmas_writer
    from ..jobs.task import Task

    word_filter = _word_filter(upos, stop_words, lower)
    writer = lemmas_writer(chosen, streams.input_formats)
    task = Task(
        writer, WriteOptions(chosen.value, streams.to_terminal, word_filter=word_filter), model
    )
    needs_fields = writer is not ParquetWriter and chosen != LemmasFormat.text
    streams.run(task, text_field, delimiter, processes, None if needs_fields else ())


def count(
    paths: options.PathsArgument = None,
    text: options.TextOption = None,
    input_format: options.InputFormatOption = None,
    text_field: options.TextFieldOption = "text",
    delimiter: options.DelimiterOption = None,
    encoding: options.InputEncodingOption = None,
    output_format: Annotated[
        CountsFormat | None,
        typer.Option("--format", "-f", show_default="by --output, else table or csv"),
    ] = None,
    output: options.OutputOption = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            help="What to count: lemma, form, tag, upos, feats, or several, as in lemma,upos.",
            show_default="lemma",
        ),
    ] = None,
    group_by: Annotated[
        str | None, typer.Option(help="Count for each value of this field, or of `source`.")
    ] = None,
    upos: UposOption = None,
    stop_words: StopWordsOption = None,
    lower: LowerOption = False,
    model: options.ModelOption = None,
    processes: options.ProcessesOption = 1,
) -> None:
    """Make a frequency list."""
    streams = Streams(paths, text, input_format, encoding, output)
    default = CountsFormat.table if streams.to_terminal else CountsFormat.csv
    chosen = streams.output_format(output_format, default)
    columns = options.listed(by or ["lemma"], "--by", ["lemma", "form", "tag", "upos", "feats"])

    options.import_spacy(model)
    from ..formats.writers.base import WriteOptions
    from ..formats.writers.counts import CountsWriter
    from ..jobs.task import Task

    settings = WriteOptions(
        chosen.value,
        streams.to_terminal,
        columns=columns,
        word_filter=_word_filter(upos, stop_words, lower),
        group_by=group_by,
    )
    fields = [group_by] if group_by else []
    streams.run(Task(CountsWriter, settings, model), text_field, delimiter, processes, fields)


def _word_filter(upos: list[str] | None, stop_words: str | None, lower: bool) -> "WordFilter":
    from spacy.parts_of_speech import IDS

    from ..formats.word_filter import WordFilter

    known = sorted(set(IDS) - {"", "CONJ", "EOL", "SPACE"})
    classes = options.listed(upos, "--upos", known) if upos else None
    if stop_words is None or stop_words == "italian":
        return WordFilter(classes, stop_words, lower)
    if not Path(stop_words).exists():
        raise InputError(f"--stop-words takes `italian` or a file, and {stop_words} is neither")
    lines = TextFile(Path(stop_words)).lines()
    return WordFilter(classes, [line.strip() for _, line in lines], lower)
