"""`ctxtagger tag`."""

from typing import Annotated

import typer

from ..errors import InputError
from ..formats.names import OutputFormat
from . import options
from .streams import Streams

_USUAL_COLUMNS = ["word", "tag", "lemma"]


def tag(
    paths: options.PathsArgument = None,
    text: options.TextOption = None,
    input_format: options.InputFormatOption = None,
    text_field: options.TextFieldOption = "text",
    delimiter: options.DelimiterOption = None,
    encoding: options.InputEncodingOption = None,
    output_format: Annotated[
        OutputFormat | None,
        typer.Option("--format", "-f", show_default="by --output, else table or conllu"),
    ] = None,
    output: options.OutputOption = None,
    model: options.ModelOption = None,
    entities: Annotated[bool, typer.Option("--entities", help="Add named entities.")] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each tag's probability.")
    ] = False,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            help="Vertical columns to add: upos,feats. With word among them, all the columns."
        ),
    ] = None,
    words: Annotated[
        bool, typer.Option("--words", help="Split fused tokens in vertical output.")
    ] = False,
    processes: options.ProcessesOption = 1,
) -> None:
    """Tag Italian text."""
    streams = Streams(paths, text, input_format, encoding, output)
    default = OutputFormat.table if streams.to_terminal else OutputFormat.conllu
    chosen = streams.output_format(output_format, default)
    if (columns or words) and chosen != OutputFormat.vertical:
        raise InputError("--columns and --words are for --format vertical")
    if confidence and chosen == OutputFormat.docbin:
        raise InputError("a DocBin has no place for --confidence")
    names = options.listed(columns, "--columns", [*_USUAL_COLUMNS, "upos", "feats"])
    names = names if "word" in names else list(dict.fromkeys(_USUAL_COLUMNS + names))

    options.import_spacy(model)
    from ..jobs.job import Job

    extras = {"confidence": confidence, "words": words}
    job = Job(chosen, model, entities, streams.to_terminal, columns=names, **extras)
    streams.run(job, text_field, delimiter, processes)
