"""`ctxtagger tag`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..files.reading import TextFile, find_files
from ..files.writing import output_stream, refuse_overwriting
from ..formats.names import OutputFormat
from .options import (
    EncodingOption,
    InputFormatOption,
    ModelOption,
    import_spacy,
    quiet_when_reader_leaves,
)

# Smaller jobs end before a progress bar would be of use.
_LONG_JOB_BYTES = 1_000_000


def tag(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILES]...",
            help="Files and folders, gzipped or not. Standard input by default, or as -.",
            show_default=False,
        ),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="A text to tag.")] = None,
    input_format: InputFormatOption = None,
    text_field: Annotated[str, typer.Option(help="The JSON field with the text.")] = "text",
    encoding: EncodingOption = "utf-8",
    output_format: Annotated[
        OutputFormat | None,
        typer.Option("--format", "-f", show_default="table on a terminal, else conllu"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file to write, gzipped if it ends in .gz."),
    ] = None,
    model: ModelOption = None,
    entities: Annotated[bool, typer.Option("--entities", help="Add named entities.")] = False,
    processes: Annotated[
        int, typer.Option("--processes", "-p", min=1, help="Cores to use.")
    ] = 1,
) -> None:
    """Tag Italian text."""
    files = find_files(paths or []) if paths or text is not None else [None]
    if not paths and text is None and sys.stdin.isatty():
        raise InputError("nothing to tag: give files or --text, or pipe some text in")
    output = None if str(output) == "-" else output
    refuse_overwriting(files, output)
    to_terminal = output is None and sys.stdout.isatty()
    output_format = output_format or (
        OutputFormat.table if to_terminal else OutputFormat.conllu
    )
    if to_terminal and output_format == OutputFormat.docbin:
        raise InputError("a DocBin is not text: name a file with --output")

    import_spacy(model)
    from ..formats.inputs import read_all
    from ..jobs.job import Job

    job = Job(output_format, model=model, entities=entities, to_terminal=to_terminal)
    with quiet_when_reader_leaves(), ExitStack() as stack:
        stream = stack.enter_context(output_stream(output))
        shows_progress = sys.stderr.isatty() and not to_terminal
        watch = stack.enter_context(_progress(files)) if shows_progress else None
        sources = [TextFile(None, text=text)] if text is not None else []
        sources += [TextFile(path, encoding, watch=watch) for path in files]
        job.run(read_all(sources, input_format, text_field), stream, processes)


@contextmanager
def _progress(files: Sequence[Path | None]) -> Iterator[Callable[[int], None] | None]:
    """Show a bar on standard error, and give a function that advances it by some bytes."""
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    is_sized = all(path and path.is_file() for path in files)
    total = sum(path.stat().st_size for path in files if path) if is_sized else None
    if total is not None and total < _LONG_JOB_BYTES:
        yield None
        return
    columns = (*Progress.get_default_columns(), DownloadColumn())
    # No refresh thread: worker processes may be forked while the bar is up.
    options: Any = {"auto_refresh": False, "transient": True, "redirect_stdout": False}
    with Progress(*columns, console=Console(stderr=True), **options) as progress:
        task = progress.add_task("Tagging", total=total)
        yield lambda size: progress.update(task, advance=size, refresh=True)
